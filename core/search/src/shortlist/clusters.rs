//! Small sets of linked families that together account for a request.

use std::collections::HashMap;

use super::relevance::Relevance;

/// A cluster is grown from each of this many families that do best alone,
const SEEDS: usize = 20;
/// and from this many that do best for each cue.
const SEEDS_PER_CUE: usize = 2;
/// A cluster stops growing at this many families.
const LARGEST: usize = 6;
/// A family is looked for this many links away,
const MOST_HOPS: usize = 3;
/// among this many families,
const MOST_VISITS: usize = 400;
/// and among this many of a hub's neighbours.
const MOST_NEIGHBOURS: usize = 64;
/// What a family must add to join over one link, and over each further one.
const HOP: f32 = 0.3;
const FURTHER_HOP: f32 = 0.3;
/// It must add this much more for the logarithm of the links that there were to choose from.
const CHOICE: f32 = 0.1;
/// What it must add with no link, if a member is named after it or the reverse, and if not.
const NAMED_JUMP: f32 = 1.2;
const JUMP: f32 = 3.0;

pub(super) struct Cluster {
    /// The seed first, and each family after those on the way to it.
    pub families: Vec<usize>,
    pub score: f32,
}

/// At least one cluster, best first.
pub(super) fn find(relevance: &Relevance) -> Vec<Cluster> {
    let count = relevance.shortlister.families.all.len();
    let alone = |family| relevance.total(family) + relevance.prior(family);
    let mut seeds = match relevance.touched.is_empty() {
        true => best(0..count, 1, alone),
        false => best(relevance.touched.iter().copied(), SEEDS, alone),
    };
    for cue in 0..relevance.cues() {
        let holders = relevance.touched.iter().copied().filter(|&it| relevance.row(it)[cue] > 0.0);
        for family in best(holders, SEEDS_PER_CUE, |family| relevance.row(family)[cue]) {
            if !seeds.contains(&family) {
                seeds.push(family);
            }
        }
    }
    let mut grower =
        Grower { relevance, seeds: &seeds, hubs: HashMap::new(), seen: vec![0; count], walk: 0 };
    let mut clusters: Vec<Cluster> = seeds.iter().map(|&seed| grower.grow(seed)).collect();
    clusters.sort_by(|left, right| right.score.total_cmp(&left.score));
    clusters
}

/// The `count` items that score highest, best first. Of equals, the lower comes first.
pub(super) fn best(
    items: impl Iterator<Item = usize>,
    count: usize,
    score: impl Fn(usize) -> f32,
) -> Vec<usize> {
    let mut scored: Vec<(f32, usize)> = items.map(|item| (score(item), item)).collect();
    let order = |left: &(f32, usize), right: &(f32, usize)| {
        right.0.total_cmp(&left.0).then(left.1.cmp(&right.1))
    };
    if scored.len() > count {
        scored.select_nth_unstable_by(count, order);
        scored.truncate(count);
    }
    scored.sort_unstable_by(order);
    scored.into_iter().map(|(_, item)| item).collect()
}

struct Grower<'a> {
    relevance: &'a Relevance<'a>,
    seeds: &'a [usize],
    /// The best neighbours of each family that has too many to visit.
    hubs: HashMap<usize, Vec<usize>>,
    /// For each family, the last walk that reached it.
    seen: Vec<usize>,
    walk: usize,
}

/// A family that a walk reached.
#[derive(Clone, Copy)]
struct Visit {
    family: usize,
    hops: usize,
    cost: f32,
    /// The visit that it was reached from.
    from: usize,
}

impl Grower<'_> {
    fn grow(&mut self, seed: usize) -> Cluster {
        let relevance = self.relevance;
        let mut families = vec![seed];
        let mut covered = relevance.row(seed).to_vec();
        let mut costs = -relevance.prior(seed);
        while families.len() < LARGEST
            && let Some((path, cost)) = self.next(&families, &covered)
        {
            for &family in &path {
                let cells = covered.iter_mut().zip(relevance.row(family));
                cells.for_each(|(covered, own)| *covered = covered.max(*own));
            }
            families.extend(path);
            costs += cost;
        }
        Cluster { families, score: covered.iter().sum::<f32>() - costs }
    }

    /// The path to the family that adds most beyond its cost, if any does, and that cost.
    fn next(&mut self, families: &[usize], covered: &[f32]) -> Option<(Vec<usize>, f32)> {
        let relevance = self.relevance;
        let gain = |family| -> f32 {
            relevance.row(family).iter().zip(covered).map(|(own, had)| (own - had).max(0.0)).sum()
        };
        let mut profit = 0.0;
        let mut chosen = None;
        let visits = self.around(families);
        for &visit in &visits[families.len()..] {
            let cost = visit.cost;
            let own = gain(visit.family) - cost;
            if own > profit {
                let way = std::iter::successors(Some(visit), |it| Some(visits[it.from]));
                let mut path: Vec<_> = way.take(visit.hops).map(|it| it.family).collect();
                path.reverse();
                (profit, chosen) = (own, Some((path, cost)));
            }
        }
        for &seed in self.seeds {
            let gain = gain(seed);
            if gain - NAMED_JUMP > profit {
                let is_named = |&own: &usize| relevance.shortlister.may_be_linked(own, seed);
                let cost = if families.iter().any(is_named) { NAMED_JUMP } else { JUMP };
                if gain - cost > profit {
                    (profit, chosen) = (gain - cost, Some((vec![seed], cost)));
                }
            }
        }
        chosen
    }

    /// The families themselves, and then those near them, nearest first.
    fn around(&mut self, families: &[usize]) -> Vec<Visit> {
        let relevance = self.relevance;
        self.walk += 1;
        families.iter().for_each(|&family| self.seen[family] = self.walk);
        let mut visits: Vec<_> =
            families.iter().map(|&family| Visit { family, hops: 0, cost: 0.0, from: 0 }).collect();
        let mut from = 0;
        while let Some(&Visit { family, hops, cost, .. }) = visits.get(from)
            && hops < MOST_HOPS
            && visits.len() < MOST_VISITS
        {
            let mut neighbours = &relevance.shortlister.families.all[family].neighbours;
            let step = if hops == 0 { HOP } else { FURTHER_HOP };
            let cost = cost + step + CHOICE * (neighbours.len() as f32).ln();
            if neighbours.len() > MOST_NEIGHBOURS {
                let all = neighbours.iter().copied();
                neighbours = (self.hubs.entry(family))
                    .or_insert_with(|| best(all, MOST_NEIGHBOURS, |it| relevance.total(it)));
            }
            for &family in neighbours {
                if std::mem::replace(&mut self.seen[family], self.walk) != self.walk {
                    visits.push(Visit { family, hops: hops + 1, cost, from });
                }
            }
            from += 1;
        }
        visits
    }
}
