//! What candidates are scored on. Each unit gets a program of its own, with all that its reading settles
//! already computed, and that runs over columns of candidates.

use super::candidates::Candidates;
use super::candidates::Scores;
use super::candidates::Weighted;
use super::interval::Told;
use super::misses::SeenValue;
use super::solving::Solving;
use super::space::Space;
use super::surprises::Sightings;
use engine::base::progress::Progress;
use engine::formula::{Block, Loaded, specialize};
use engine::grade::{Compiled, Target};
use engine::schema::Cell;

enum Scoring {
    Misses(SeenValue),
    Surprise(Sightings),
    Solving(Solving),
}

/// One value seen; or, by surprise, all that were seen with the same inputs. With unknowns, all the readings.
pub(super) struct Unit {
    pub block: Block,
    scoring: Scoring,
    /// The first of its readings, with the weight of them all.
    pub source: Weighted,
    /// Those that it scores.
    pub outputs: Vec<usize>,
    /// The axes that its block reads.
    pub axes: Vec<usize>,
    /// For one candidate, if nothing is drawn.
    pub effort: u64,
}

impl Unit {
    /// Each input has a cell, or one for each draw of the hidden inputs.
    fn new(
        compiled: &Compiled,
        inputs: &[Vec<Cell>],
        outputs: &[usize],
        scoring: Scoring,
        source: Weighted,
    ) -> Self {
        let results: Vec<usize> = outputs.iter().filter_map(|output| compiled.results[*output]).collect();
        let block = specialize(&compiled.program, inputs, &results);
        let effort = 3 + block.effort(compiled.program.model);
        Self { block, scoring, source, outputs: outputs.to_vec(), axes: Vec::new(), effort }
    }

    /// One for each value that the reading saw.
    pub fn of_values(
        compiled: &Compiled,
        inputs: &[Vec<Cell>],
        observed: &[Cell],
        source: Weighted,
    ) -> Vec<Self> {
        let Compiled { program, results, .. } = compiled;
        let unit = |output: usize| {
            let seen = SeenValue::new(
                output,
                &observed[output],
                &program.schema().outputs[output].tolerance,
                program.model,
            )?;
            Some(Self::new(compiled, inputs, &[output], Scoring::Misses(seen), source))
        };
        (0..observed.len()).filter(|output| results[*output].is_some()).filter_map(unit).collect()
    }

    /// For readings with the same inputs, each with what it saw. Outputs that share no draw are apart.
    pub fn of_readings(
        compiled: &Compiled,
        inputs: &[Vec<Cell>],
        readings: &[(Weighted, Vec<Cell>)],
    ) -> Vec<Self> {
        let (schema, model) = (compiled.program.schema(), compiled.program.model);
        let mut groups = compiled.outputs_sharing_draws();
        if inputs.iter().any(|cells| cells.len() > 1) {
            groups = vec![groups.concat()];
        }
        let unit = |mut outputs: Vec<usize>| {
            outputs.retain(|output| readings.iter().any(|(_, observed)| observed[*output] != Cell::Blank));
            let targets = |observed: &[Cell]| {
                outputs.iter().map(|output| Target::new(&observed[*output], model)).collect::<Vec<_>>()
            };
            let mut sightings: Vec<_> =
                readings.iter().map(|(own, observed)| (targets(observed), own.weight)).collect();
            sightings.retain(|(targets, _)| targets.iter().any(Option::is_some));
            let source = Weighted {
                reading: readings[0].0.reading,
                weight: sightings.iter().map(|(_, weight)| weight).sum(),
            };
            let tolerances = outputs.iter().map(|output| schema.outputs[*output].tolerance.clone()).collect();
            let scoring = Scoring::Surprise(Sightings::new(sightings, tolerances));
            (!outputs.is_empty()).then(|| Self::new(compiled, inputs, &outputs, scoring, source))
        };
        groups.into_iter().filter_map(unit).collect()
    }

    pub fn of_all(solving: Solving, space: &Space) -> Self {
        let (source, effort) = (Weighted { reading: 0, weight: solving.readings }, solving.effort(space));
        Self {
            block: Block::default(),
            scoring: Scoring::Solving(solving),
            source,
            outputs: (0..space.compiled.results.len()).collect(),
            axes: (0..space.axes.len()).collect(),
            effort,
        }
    }

    pub fn score_by_error_size(&mut self) {
        if let Scoring::Misses(seen) = &mut self.scoring {
            seen.costs_its_loss = true;
        }
    }

    /// What the one candidate that is loaded makes of each reading. Empty unless they are scored by surprise, one by one.
    pub fn told(&self, loaded: &Loaded, progress: &Progress) -> Vec<Told> {
        match &self.scoring {
            Scoring::Surprise(sightings) => sightings.told(&self.block, loaded, progress),
            Scoring::Misses(_) | Scoring::Solving(_) => Vec::new(),
        }
    }

    /// Adds to the scores of the loaded candidates, and returns how many outcomes they had.
    pub fn score(
        &self,
        space: &Space,
        progress: &Progress,
        (candidates, loaded): (&Candidates, &Loaded),
        scores: &mut Scores,
    ) -> u64 {
        let (size, program) = (scores.costs.len() as u64, &space.compiled.program);
        if !matches!(self.scoring, Scoring::Solving(_)) {
            scores.effort += size * self.effort;
        }
        match &self.scoring {
            Scoring::Solving(solving) => {
                solving.score(space, candidates, scores, progress);
                size
            }
            Scoring::Surprise(sightings) => {
                sightings.score(&self.block, loaded, space.extra_miss_bits, scores, progress)
            }
            Scoring::Misses(seen) => {
                let tolerance = &program.schema().outputs[seen.output].tolerance;
                seen.add(&loaded.run(&self.block)[0], tolerance, program.model, self.source.weight, scores);
                scores.effort += loaded.take_extra().effort;
                size
            }
        }
    }
}
