//! Tells `git commit` from `ssh-keygen`, whose pages are named alike.

const JOINERS: [char; 2] = ['-', '_'];

/// What is typed to run the command whose page is named `stem`, as its synopsis first spells it.
pub fn name(stem: &str, synopsis: &str) -> String {
    let mut forms = synopsis.lines().filter(|_| stem.contains(JOINERS));
    forms.find_map(|form| spelling(stem, form)).unwrap_or_else(|| stem.into())
}

/// The commands that hold a subcommand, nearest first: `a b c` gives `a b`, then `a`.
pub fn ancestors(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices(' ').map(|(end, _)| &name[..end])
}

/// The first words of `form`, if they make up `stem`.
fn spelling(stem: &str, form: &str) -> Option<String> {
    let mut words = Vec::new();
    let mut rest = stem;
    for word in required_words(form).map(|word| word.trim_matches('\'')) {
        rest = rest.strip_prefix(word)?;
        words.push(word);
        if rest.is_empty() {
            return Some(words.join(" "));
        }
        rest = rest.strip_prefix(JOINERS)?;
    }
    None
}

/// The words outside square brackets: `ip [ OPTIONS ] link` gives `ip` and `link`.
fn required_words(form: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    form.split(' ').filter(move |word| {
        depth += word.matches('[').count();
        let is_required = depth == 0;
        depth = depth.saturating_sub(word.matches(']').count());
        is_required
    })
}
