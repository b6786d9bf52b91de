//! Running the decoder over a batch's prompts and drafts. Training and search both drive it.

use std::collections::HashMap;

use burn::tensor::{IndexingUpdateOp, Tensor};
use namebound_entity::ErrorKind;
use namebound_kernels::{indices, matrix};

use super::TextGenerator;
use super::generator::Prompt;
use super::menus::{Menus, Offer};
use super::prefix::{self, Prefix, READ_TOGETHER, common_length};
use crate::family::decoder::KvCache;
use crate::{Result, Segments};

/// A large model would take minutes and gigabytes over more pieces than this, which is several
/// times what the built-in languages write.
const LONGEST_LARGE_PROMPT: usize = 8192;

/// What is fed to the decoder at one step.
#[derive(Clone, Copy, Debug)]
pub(super) enum Input {
    Piece(u32),
    /// A piece that takes the place of the prompt's last.
    Replacement(u32),
    Name(Offer),
}

impl Input {
    /// The generator's pieces that spell it.
    pub fn pieces<'a>(&'a self, menus: Option<&'a Menus>) -> Result<&'a [u32]> {
        match self {
            Self::Piece(piece) | Self::Replacement(piece) => Ok(std::slice::from_ref(piece)),
            Self::Name(offer) => menus.expect("menus make offers").pieces_of(*offer),
        }
    }
}

/// The states at the ends of a batch's prompts: `[prompts, width]`.
pub(super) struct PromptStates {
    pub last: Tensor<2>,
    /// One piece earlier, for a stock model. A prompt of one piece has that piece's own state here.
    pub before_last: Option<Tensor<2>>,
}

pub(super) struct BatchDecoder<'a> {
    pub generator: &'a TextGenerator,
    /// `None` if entities are no tokens, and can only be spelled.
    pub menus: Option<Menus>,
    /// Its first rows are the first prompt.
    pub cache: KvCache,
    /// For each step, the cache's row for its last piece. The prompts are the first steps, and
    /// [`feed`](Self::feed) numbers the others in order.
    steps: Vec<usize>,
}

impl<'a> BatchDecoder<'a> {
    /// Reads what `prefix` lacks of the prompts, and gives the states at the end of each. The prefix
    /// is a start of the first prompt.
    pub fn start(
        generator: &'a TextGenerator,
        prompts: Vec<Prompt>,
        mut menus: Option<Menus>,
        mut prefix: Prefix,
    ) -> Result<(Self, PromptStates)> {
        let model = &generator.model;
        let mut attended = Vec::new();
        for (request, prompt) in prompts.iter().enumerate() {
            check_length(prompt.pieces.len(), generator)?;
            let own = menus.as_ref().map_or(Vec::new(), |it| it.attended(request, prompt));
            // The cache has no states, and those of the last two pieces are needed too.
            let needed =
                own.iter().copied().fold(prompt.pieces.len().saturating_sub(2), usize::min);
            if common_length(&prefix.pieces, &prompt.pieces) > needed {
                prefix.truncate(needed);
            }
            attended.push(own);
        }
        let Prefix { mut pieces, mut cache } = prefix;
        let mut parents = Vec::from_iter((0..pieces.len()).map(|row| row.checked_sub(1)));
        let mut known: HashMap<_, _> =
            parents.iter().copied().zip(pieces.clone()).zip(0..).collect();
        let mut steps = Vec::new();
        let mut context = Vec::new();
        for (prompt, attended) in prompts.into_iter().zip(&attended) {
            // Prompts that start alike share those rows.
            let mut rows: Vec<usize> = Vec::new();
            for piece in prompt.pieces {
                rows.push(*known.entry((rows.last().copied(), piece)).or_insert_with(|| {
                    pieces.push(piece);
                    parents.push(rows.last().copied());
                    pieces.len() - 1
                }));
            }
            steps.push(rows[rows.len() - 1]);
            context.extend(attended.iter().map(|&at| rows[at]));
        }
        let earlier = Vec::from_iter(steps.iter().map(|&last| parents[last].unwrap_or(last)));
        let mut wanted = [&steps[..], &earlier, &context].concat();
        wanted.sort_unstable();
        wanted.dedup();
        let is_stock = generator.is_stock;
        let together = if is_stock { READ_TOGETHER } else { usize::MAX };
        let states = prefix::read_on(model, &pieces, &parents, &wanted, together, &mut cache);
        let select = |rows: &[usize]| {
            let places = rows.iter().map(|row| wanted.partition_point(|own| own < row));
            states.clone().select(0, indices(places, model.device()))
        };
        if let Some(menus) = &mut menus {
            menus.attend_to(select(&context), Segments::new(attended.iter().map(Vec::len)));
        }
        let ends =
            PromptStates { last: select(&steps), before_last: is_stock.then(|| select(&earlier)) };
        Ok((Self { generator, menus, cache, steps }, ends))
    }

    /// Feeds each input after the step that it follows, and gives the state after each.
    pub fn feed(&mut self, inputs: &[(usize, Input)]) -> Result<Tensor<2>> {
        let model = &self.generator.model;
        let device = model.device();
        let first_row = self.cache.rows();
        let mut embedded = Vec::new();
        let mut parents = Vec::new();
        let mut lasts = Vec::new();
        let mut name_rows = Vec::new();
        let mut name_entries = Vec::new();
        for (after, input) in inputs {
            let mut parent = self.steps[*after];
            if let Input::Replacement(_) = input {
                parent = self.cache.parent(parent).expect("only a later piece is replaced");
            }
            let pieces = input.pieces(self.menus.as_ref())?;
            for group in pieces.chunks(if self.generator.feed_spelling { 1 } else { pieces.len() })
            {
                if let Input::Name(offer) = input {
                    name_rows.push(parents.len());
                    name_entries.push(offer.entry);
                }
                embedded.extend(model.embed_tokens.mean(group.iter().map(|&piece| piece as usize)));
                parents.push(Some(parent));
                parent = first_row + parents.len() - 1;
            }
            lasts.push(parent - first_row);
            self.steps.push(parent);
        }
        let shape = [parents.len(), model.width()];
        let mut additions = None;
        if let Some(menus) = self.menus.as_mut().filter(|_| !name_rows.is_empty())
            && let Some(inputs) = menus.inputs(name_entries)?
        {
            let rows = indices(name_rows, device);
            let zeros = Tensor::zeros(shape, device);
            additions = Some(zeros.select_assign(0, rows, inputs, IndexingUpdateOp::Add));
        }
        let embedded = matrix(embedded, shape, device);
        let states = model.decode_with(embedded, additions, &parents, &mut self.cache);
        Ok(states.select(0, indices(lasts, device)))
    }
}

pub(super) fn check_length(pieces: usize, generator: &TextGenerator) -> Result<()> {
    let room = generator.model.max_positions.saturating_sub(generator.decoding.max_pieces);
    let room = if generator.is_large() { room.min(LONGEST_LARGE_PROMPT) } else { room };
    if (1..=room).contains(&pieces) {
        return Ok(());
    }
    let message = format!(
        "the prompt has {pieces} pieces, and this model reads from 1 to {room}; shorten the request, \
         or lower the pack's max_pieces, which is kept free for the code"
    );
    Err(namebound_entity::Error::new(ErrorKind::Limit, message).into())
}
