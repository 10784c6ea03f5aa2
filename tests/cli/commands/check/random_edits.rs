//! Seeded sequences of edits to a project. A small model of the rules says whether each is a regression.

use crate::helpers::*;
use fastrand::Rng;
use std::collections::BTreeMap;

const VERSIONS: [&str; 2] = ["old", "new"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Current {
    Only(usize),
    Both,
    /// `old` applies below this `x`, and `new` from there on.
    Split(u8),
}

/// A project in which every reading saw 100, and each version is off by a number of its own for each.
#[derive(Clone, Debug)]
struct World {
    current: Current,
    off_by: [[u8; 10]; 2],
    /// The set of each reading, by its `x`.
    readings: BTreeMap<u8, u8>,
}

impl World {
    fn is_current(&self, version: usize) -> bool {
        self.current != Current::Only(1 - version)
    }

    /// How far off the version is for this reading. None where the version does not apply.
    fn answer(&self, version: usize, x: u8) -> Option<u8> {
        match self.current {
            Current::Split(at) if usize::from(x >= at) != version => None,
            _ => Some(self.off_by[version][usize::from(x)]),
        }
    }

    fn is_current_for(&self, version: usize, x: u8) -> bool {
        self.is_current(version) && self.answer(version, x).is_some()
    }

    fn edit(&mut self, random: &mut Rng) {
        let x = random.u8(..10);
        match random.u8(..6) {
            0 | 1 => self.off_by[random.usize(..2)][usize::from(x)] = random.choice([0, 1, 2, 9]).unwrap(),
            2 if self.readings.len() > 1 => drop(self.readings.remove(&x)),
            2 | 3 => drop(self.readings.insert(x, random.u8(..3))),
            _ => {
                self.current = random
                    .choice([
                        Current::Only(0),
                        Current::Only(1),
                        Current::Both,
                        Current::Split(x),
                        Current::Split(5),
                    ])
                    .unwrap()
            }
        }
    }

    fn write(&self, folder: &Folder) {
        let current = match self.current {
            Current::Only(version) => format!("'{}'", VERSIONS[version]),
            Current::Both => "['old', 'new']".to_owned(),
            Current::Split(at) => format!(
                "['old', 'new']\nversions.old.applies = 'x < {at}'\nversions.new.applies = 'x >= {at}'"
            ),
        };
        folder.write(
            "validate.toml",
            format!("[suites.s]\ninputs.x.type = 'int'\noutputs.y = {{}}\ncurrent = {current}\n"),
        );
        for (name, off_by) in VERSIONS.iter().zip(self.off_by) {
            let arms: String = off_by.iter().enumerate().map(|(x, off)| format!("{x} => {off}\n")).collect();
            folder.write(&format!("formulas/s/{name}.formula"), format!("y = 100 + (match x {{\n{arms}}})"));
        }
        for set in 0..3 {
            let rows: String = self
                .readings
                .iter()
                .filter(|(_, set_of_reading)| **set_of_reading == set)
                .map(|(x, _)| format!("{x},100\n"))
                .collect();
            folder.write(&format!("fixtures/s/{set}.csv"), format!("x,y\n{rows}"));
        }
    }

    /// Whether one version's answer for a reading is worse than the earlier answer that it is compared with.
    fn regressed(&self, then: &Self, version: usize, x: u8) -> bool {
        let other_version = 1 - version;
        let was = then.answer(version, x);
        let takes_over = |version| self.is_current_for(version, x) && !then.is_current_for(version, x);
        match self.answer(version, x) {
            Some(now) if takes_over(version) => {
                now > then.off_by[other_version][usize::from(x)] || was.is_some_and(|was| now > was)
            }
            Some(now) => was.map_or(now > 3, |was| now > was),
            None => then.is_current_for(version, x) && !takes_over(other_version),
        }
    }

    /// Whether `--fail-on regression` fails the run.
    fn fails(&self, then: &Self, has_base: bool) -> bool {
        let is_removed = then.readings.keys().any(|x| !self.readings.contains_key(x));
        let fails = |x: &u8, version| {
            if has_base || then.readings.contains_key(x) {
                return self.regressed(then, version, *x);
            }
            self.is_current(version) && self.answer(version, *x).is_some_and(|off| off > 3)
        };
        is_removed || self.readings.keys().any(|x| fails(x, 0) || fails(x, 1))
    }
}

#[test]
fn check_and_the_model_agree_on_what_is_a_regression() {
    let mut verdicts = [0; 2];
    for seed in 0..12 {
        let mut random = Rng::with_seed(seed);
        let mut world = World {
            current: Current::Only(0),
            off_by: [[1; 10]; 2],
            readings: (0..7).map(|x| (x, x % 3)).collect(),
        };
        let head = Folder::with(&[]);
        world.write(&head);
        head.run("accept").exits(0);
        for _ in 0..10 {
            let then = world.clone();
            let base = head.copy();
            let unaccepted_base = Folder::with(&[]);
            let unaccepted = Folder::with(&[]);
            for _ in 0..random.u8(1..4) {
                world.edit(&mut random);
            }
            then.write(&unaccepted_base);
            world.write(&head);
            world.write(&unaccepted);
            let on = |base: &Folder| format!("--base '{}'", base.path("").display());
            for (folder, options) in
                [(&head, String::new()), (&head, on(&base)), (&unaccepted, on(&unaccepted_base))]
            {
                let run = folder.run(&format!("--fail-on regression {options}"));
                let fails = world.fails(&then, !options.is_empty());
                assert_eq!(
                    run.code,
                    i32::from(fails),
                    "seed {seed}, {options}\nthen {then:?}\nnow {world:?}\n{}{}",
                    run.out,
                    run.err
                );
                verdicts[usize::from(fails)] += 1;
            }
            head.run("accept").exits(0);
            head.run("").exits(0);
            let accepted = head.run(&format!("{} --format json", on(&base))).exits(0);
            let is_worse =
                |version: &usize| world.readings.keys().any(|x| world.regressed(&then, *version, *x));
            let lists_some = |version: &usize| {
                let results = accepted.results();
                results.iter().any(|result| {
                    result["version"] == VERSIONS[*version] && result["worse_than_base"].is_array()
                })
            };
            assert_eq!(
                [0, 1].each_ref().map(lists_some),
                [0, 1].each_ref().map(is_worse),
                "seed {seed}\nthen {then:?}\nnow {world:?}"
            );
        }
    }
    assert!(verdicts.iter().all(|count| *count > 60), "{verdicts:?}");
}
