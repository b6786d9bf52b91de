//! The state of reading and writing for a batch of requests. Training and search both drive it.

use std::collections::HashMap;
use std::ops::Range;

use burn::tensor::{IndexingUpdateOp, Tensor};
use namebound_entity::{EntityId, ErrorKind};
use namebound_kernels::{indices, matrix};

use super::TextNetwork;
use super::draft::{Choice, Draft, Lead, Offer};
use super::menu::Entry;
use super::question::Question;
use super::retriever::Context;
use super::terms::words;
use crate::llama::Cache;
use crate::reason::{Attended, Gaze, mean_weights};
use crate::{Result, Segments};

/// The score of a name where it is not offered.
const NEVER: f32 = -1e9;

pub(super) struct Batch<'a> {
    pub network: &'a TextNetwork,
    pub questions: Vec<Question<'a>>,
    cache: Cache,
    /// For each step, its request and the cache's row for its last piece. The prompts are the
    /// first steps, and [`feed`](Self::feed) numbers the others in order.
    steps: Vec<(usize, usize)>,
    context: Option<Context>,
    /// For each request, the entries that stand for each list of names that it has met.
    menus: Vec<HashMap<Vec<EntityId>, Range<usize>>>,
    entries: Vec<Entry>,
    /// The retriever's rows for as many entries as it has seen.
    rows: Option<Tensor<2>>,
    /// Its layers' attention, for each time that it made some of them.
    gazes: Vec<Vec<Gaze>>,
}

/// A place in a draft, with the names that may come next.
pub(super) struct Place {
    pub offers: Vec<Offer>,
    pub named: Vec<EntityId>,
}

/// The scores of the names at some places.
pub(super) struct NameScores {
    /// `[places, columns]`
    pub scores: Tensor<2>,
    pub columns: HashMap<Offer, usize>,
}

impl<'a> Batch<'a> {
    /// Reads a prompt for each question, and gives the state at the end of each.
    pub fn start(
        network: &'a TextNetwork,
        questions: Vec<Question<'a>>,
        listed: &[Vec<EntityId>],
    ) -> Result<(Self, Tensor<2>)> {
        let generator = &network.base.generator;
        let mut pieces = Vec::new();
        let mut parents = Vec::new();
        let mut known = HashMap::new();
        let mut steps = Vec::new();
        let mut attended = Vec::new();
        for (task, (question, listed)) in questions.iter().zip(listed).enumerate() {
            let prompt = question.rules.prompt(question.request, listed, network.reader)?;
            let (own, ends) = generator.pieces.of_prompt(&prompt)?;
            check_length(
                own.len(),
                generator.max_positions.saturating_sub(network.decoding.max_pieces),
            )?;
            // Prompts that start alike share those rows.
            let mut rows: Vec<usize> = Vec::new();
            for piece in own {
                rows.push(*known.entry((rows.last().copied(), piece)).or_insert_with(|| {
                    pieces.push(piece);
                    parents.push(rows.last().copied());
                    pieces.len() - 1
                }));
            }
            let last = rows[rows.len() - 1];
            let mut term_rows = vec![last; question.terms.len() + 1];
            for word in words(&prompt) {
                if let Some(&term) = word.term().and_then(|term| question.place_of_term.get(&term))
                {
                    term_rows[term] =
                        ends.iter().position(|&end| end >= word.end).map_or(last, |at| rows[at]);
                }
            }
            steps.push((task, last));
            attended.push(term_rows);
        }
        let mut cache = Cache::default();
        let states = generator.decode(generator.embed(&pieces), &parents, &mut cache);
        let at = |rows: Vec<usize>| states.clone().select(0, indices(rows, generator.device()));
        let context = network.retriever.as_ref().map(|retriever| {
            retriever.context(at(attended.concat()), Segments::new(attended.iter().map(Vec::len)))
        });
        let ends = at(steps.iter().map(|&(_, row)| row).collect());
        let menus = vec![HashMap::new(); steps.len()];
        Ok((
            Self {
                network,
                questions,
                cache,
                steps,
                context,
                menus,
                entries: Vec::new(),
                rows: None,
                gazes: Vec::new(),
            },
            ends,
        ))
    }

    /// The names that may come next in a request's draft.
    pub async fn place(&mut self, task: usize, draft: &Draft) -> Result<Place> {
        let mut offers = Vec::new();
        if self.network.retriever.is_some() && draft.pending.is_empty() {
            for lead in Lead::ALL {
                offers.extend(self.offers(task, &draft.text, lead).await?);
            }
        }
        Ok(Place { offers, named: draft.named.clone() })
    }

    /// The names that may follow `text` with a given lead.
    pub async fn offers(&mut self, task: usize, text: &str, lead: Lead) -> Result<Vec<Offer>> {
        let network = self.network;
        let question = &self.questions[task];
        if network.retriever.is_none() || (lead == Lead::Dot && text.ends_with(char::is_whitespace))
        {
            return Ok(Vec::new());
        }
        let list = question.rules.names(question.request, &format!("{text}{}", lead.text()))?;
        let menu = match self.menus[task].get(&list) {
            Some(menu) => menu.clone(),
            None => {
                let ranking = question.rank(&list, network.sizes.shortlist, network).await?;
                let start = self.entries.len();
                self.entries.extend(question.entries(task, &ranking, &network.labels));
                self.menus[task].insert(list, start..self.entries.len());
                start..self.entries.len()
            }
        };
        let mut offers = Vec::new();
        for entry in menu {
            let entity = self.entries[entry].entity;
            let spelling = question.shelf.items[entity].spelling(&network.base)?;
            if !spelling.after(lead).is_empty() && (lead != Lead::Dot || spelling.joins_dot) {
                offers.push(Offer { entity, entry, lead });
            }
        }
        Ok(offers)
    }

    /// The draft after a choice.
    pub fn extend(&self, task: usize, draft: &Draft, choice: Choice) -> Result<Draft> {
        match choice {
            Choice::Piece(piece) => draft.with_piece(piece, &self.network.base.generator.pieces),
            Choice::Name(offer) => {
                Ok(draft.with_name(offer, &self.questions[task].shelf.items[offer.entity].name))
            }
        }
    }

    /// The number of steps so far, which is also the number that the next one gets.
    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// Feeds each choice after the step that it follows, and gives the state after each.
    pub fn feed(&mut self, choices: &[(usize, Choice)]) -> Result<Tensor<2>> {
        let network = self.network;
        let first_row = self.cache.rows();
        let generator = &network.base.generator;
        let device = network.base.generator.device();
        let mut embedded = Vec::new();
        let mut parents = Vec::new();
        let mut lasts = Vec::new();
        let mut name_rows = Vec::new();
        let mut name_entries = Vec::new();
        for &(after, choice) in choices {
            let (task, mut parent) = self.steps[after];
            let pieces = match &choice {
                Choice::Piece(piece) => std::slice::from_ref(piece),
                Choice::Name(offer) => self.pieces_of(*offer)?,
            };
            for group in pieces.chunks(if network.sizes.feed_spelling { 1 } else { pieces.len() }) {
                if let Choice::Name(offer) = choice {
                    name_rows.push(parents.len());
                    name_entries.push(offer.entry);
                }
                embedded
                    .extend(generator.embed_tokens.mean(group.iter().map(|&piece| piece as usize)));
                parents.push(Some(parent));
                parent = first_row + parents.len() - 1;
            }
            lasts.push(parent - first_row);
            self.steps.push((task, parent));
        }
        let shape = [parents.len(), generator.width()];
        let mut additions = None;
        if let Some(retriever) = network.retriever.as_ref().filter(|_| !name_rows.is_empty()) {
            let inputs = retriever.inputs(self.rows(name_entries)?, &network.base);
            let zeros = Tensor::zeros(shape, device);
            additions = Some(zeros.select_assign(
                0,
                indices(name_rows, device),
                inputs,
                IndexingUpdateOp::Add,
            ));
        }
        let states = generator.decode_with(
            matrix(embedded, shape, device),
            additions,
            &parents,
            &mut self.cache,
        );
        Ok(states.select(0, indices(lasts, device)))
    }

    /// Scores what is offered at each place, given the state there. `None` if nothing is.
    ///
    /// A name's output row is that of its first piece, plus what the retriever made.
    pub fn score_names(
        &mut self,
        states: Tensor<2>,
        places: &[Place],
    ) -> Result<Option<NameScores>> {
        let mut offers = Vec::new();
        let mut columns = HashMap::new();
        for &offer in places.iter().flat_map(|place| &place.offers) {
            columns.entry(offer).or_insert_with(|| {
                offers.push(offer);
                offers.len() - 1
            });
        }
        let network = self.network;
        let Some(retriever) = network.retriever.as_ref().filter(|_| !offers.is_empty()) else {
            return Ok(None);
        };
        let generator = &network.base.generator;
        let device = network.base.generator.device();
        let rows = self.rows(offers.iter().map(|offer| offer.entry).collect())?;
        let mut firsts = vec![0.0; offers.len() * rows.dims()[1]];
        for (row, &offer) in firsts.chunks_mut(rows.dims()[1]).zip(&offers) {
            let first = generator.output_rows.row(self.pieces_of(offer)?[0] as usize);
            row[..first.len()].copy_from_slice(&first);
        }
        let shape = [places.len(), offers.len()];
        let mut closed = vec![NEVER; shape[0] * shape[1]];
        let mut used = vec![0.0; shape[0] * shape[1]];
        for (start, place) in (0..).step_by(offers.len()).zip(places) {
            for offer in &place.offers {
                let at = start + columns[offer];
                (closed[at], used[at]) = (0.0, f32::from(place.named.contains(&offer.entity)));
            }
        }
        let outputs = matrix(firsts, rows.dims(), device) + rows;
        let (queries, again) = retriever.queries(states);
        let scores = queries.matmul(outputs.transpose())
            + again * matrix(used, shape, device)
            + matrix(closed, shape, device);
        Ok(Some(NameScores { scores, columns }))
    }

    /// What each entry of a request attended to. A term that recurs is read at its last place.
    pub async fn attention(&self, task: usize) -> Result<Vec<(EntityId, Attended)>> {
        let question = &self.questions[task];
        let mut places = HashMap::new();
        for word in words(question.request.text()) {
            let term = word.term().and_then(|term| question.place_of_term.get(&term));
            places.extend(term.map(|&term| (term, word.start..word.end)));
        }
        let mut places = Vec::from_iter(places);
        places.sort_by_key(|(_, bytes)| bytes.start);
        let mut weights = Vec::new();
        for layers in &self.gazes {
            weights.extend(mean_weights(layers).await?);
        }
        let attended = |(entry, row): (&Entry, Vec<f32>)| {
            (entry.entity, places.iter().map(|(term, bytes)| (bytes.clone(), row[*term])).collect())
        };
        let own = self.entries.iter().zip(weights).filter(|(entry, _)| entry.task == task);
        Ok(own.map(attended).collect())
    }

    fn pieces_of(&self, offer: Offer) -> Result<&'a [u32]> {
        let shelf = self.questions[self.entries[offer.entry].task].shelf;
        Ok(shelf.items[offer.entity].spelling(&self.network.base)?.after(offer.lead))
    }

    /// The rows of some entries. The retriever first catches up with any new menus.
    fn rows(&mut self, entries: Vec<usize>) -> Result<Tensor<2>> {
        let network = self.network;
        let seen = self.rows.as_ref().map_or(0, |rows| rows.dims()[0]);
        if let (Some(retriever), Some(context), [_, ..]) =
            (&network.retriever, &self.context, &self.entries[seen..])
        {
            let mut gazes = Vec::new();
            let new = retriever.rows(
                &self.entries[seen..],
                &self.questions,
                context,
                &network.base,
                &mut gazes,
            )?;
            self.gazes.push(gazes);
            self.rows = Some(Tensor::cat(self.rows.take().into_iter().chain([new]).collect(), 0));
        }
        let rows = self.rows.clone().expect("only a retriever's entries are offered");
        Ok(rows.select(0, indices(entries, network.base.generator.device())))
    }
}

fn check_length(pieces: usize, room: usize) -> Result<()> {
    if (1..=room).contains(&pieces) {
        return Ok(());
    }
    let message = format!(
        "the prompt has {pieces} pieces, and this model reads from 1 to {room}; shorten the request, \
         or lower the pack's max_pieces, which is kept free for the code"
    );
    Err(namebound_entity::Error::new(ErrorKind::Limit, message).into())
}
