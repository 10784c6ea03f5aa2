//! Loops over whole columns. Each is compiled for several sets of vector instructions, and one is chosen at run time.

use multiversion::multiversion;
use std::hint::select_unpredictable;

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
pub fn map<A: Copy, R>(values: &[A], operation: impl Fn(A) -> R) -> Vec<R> {
    let mut results = Vec::with_capacity(values.len());
    results.extend(values.iter().map(|value| operation(*value)));
    results
}

/// Combines two columns lane by lane. Either may be one value for all lanes.
pub fn zip<A: Copy, B: Copy, R>(left: &[A], right: &[B], operation: impl Fn(A, B) -> R) -> Vec<R> {
    match (left, right) {
        (_, &[right]) => map(left, move |left| operation(left, right)),
        (&[left], _) => map(right, move |right| operation(left, right)),
        _ => zip_columns(left, right, operation),
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn zip_columns<A: Copy, B: Copy, R>(left: &[A], right: &[B], operation: impl Fn(A, B) -> R) -> Vec<R> {
    let mut results = Vec::with_capacity(left.len());
    results.extend(left.iter().zip(right).map(|(left, right)| operation(*left, *right)));
    results
}

/// `yes` in the lanes whose condition is not 0, and `no` in the others. Either may be one value for all lanes.
pub fn choose<T: Copy>(conditions: &[i64], yes: &[T], no: &[T]) -> Vec<T> {
    match (yes, no) {
        (&[yes], _) => {
            zip(conditions, no, move |condition, no| select_unpredictable(condition != 0, yes, no))
        }
        (_, &[no]) => {
            zip(conditions, yes, move |condition, yes| select_unpredictable(condition != 0, yes, no))
        }
        _ => choose_columns(conditions, yes, no),
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn choose_columns<T: Copy>(conditions: &[i64], yes: &[T], no: &[T]) -> Vec<T> {
    let mut results = no.to_vec();
    for ((result, condition), yes) in results.iter_mut().zip(conditions).zip(yes) {
        *result = select_unpredictable(*condition != 0, *yes, *result);
    }
    results
}

/// The greatest of the values' sizes, whatever their signs.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
pub fn largest_size(values: &[i64]) -> u64 {
    let mut largest = 0;
    for value in values {
        largest = largest.max(value.unsigned_abs());
    }
    largest
}
