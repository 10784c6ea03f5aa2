//! The orders of a pipeline's stages. Each order has a number, and 0 is the order written.

use std::collections::BTreeSet;

/// How many orders this many stages have.
pub fn order_count(stage_count: usize) -> u64 {
    (1..=stage_count as u64).product()
}

/// The order with this number, as the stage that comes at each place.
pub fn nth_order(mut number: u64, stage_count: usize) -> Vec<usize> {
    let mut unplaced: Vec<usize> = (0..stage_count).collect();
    let mut order = Vec::with_capacity(stage_count);
    while !unplaced.is_empty() {
        let orders_of_the_rest = order_count(unplaced.len() - 1);
        order.push(unplaced.remove((number / orders_of_the_rest) as usize));
        number %= orders_of_the_rest;
    }
    order
}

fn number_of(order: &[usize]) -> u64 {
    let mut number = 0;
    for (place, stage) in order.iter().enumerate() {
        let smaller_later = order[place + 1..].iter().filter(|later| *later < stage).count();
        number = number * (order.len() - place) as u64 + smaller_later as u64;
    }
    number
}

/// The numbers of the orders that moving one stage, or swapping two, leads to. The order itself is among them.
pub fn orders_next_to(number: u64, stage_count: usize) -> Vec<u64> {
    let order = nth_order(number, stage_count);
    let mut numbers = BTreeSet::new();
    for from in 0..stage_count {
        for to in 0..stage_count {
            let mut moved = order.clone();
            let stage = moved.remove(from);
            moved.insert(to, stage);
            numbers.insert(number_of(&moved));

            let mut swapped = order.clone();
            swapped.swap(from, to);
            numbers.insert(number_of(&swapped));
        }
    }
    numbers.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_order_has_its_own_number() {
        assert_eq!(nth_order(0, 4), [0, 1, 2, 3]);
        assert!((0..120).all(|number| number_of(&nth_order(number, 5)) == number));
    }
}
