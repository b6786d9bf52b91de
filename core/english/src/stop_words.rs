//! The words that say nothing of a request's subject.

/// The parts of the list. Only [`Class::Grammar`] may grow, because packs are trained on the rest.
enum Class {
    /// The commonest words of grammar.
    Commonest,
    /// Verbs that open a request.
    Asking,
    /// The other words of grammar.
    Grammar,
}

fn class(word: &str) -> Option<Class> {
    match word {
        "a" | "all" | "an" | "and" | "are" | "as" | "at" | "by" | "do" | "does" | "each"
        | "for" | "from" | "has" | "have" | "how" | "in" | "is" | "its" | "me" | "of" | "on"
        | "or" | "s" | "that" | "the" | "their" | "to" | "was" | "were" | "what" | "which"
        | "who" | "with" => Some(Class::Commonest),
        "find" | "give" | "list" | "return" | "show" => Some(Class::Asking),
        "about" | "also" | "any" | "be" | "been" | "both" | "but" | "can" | "did" | "had" | "i"
        | "if" | "it" | "many" | "more" | "most" | "much" | "my" | "no" | "not" | "our" | "per"
        | "t" | "than" | "them" | "there" | "these" | "they" | "this" | "those" | "up" | "us"
        | "we" | "when" | "where" | "whose" | "you" => Some(Class::Grammar),
        _ => None,
    }
}

/// Whether a lower-case word matches a name by accident far more often than by intent, as `the`
/// and `show` do. Retrievers skip these.
pub fn is_stop_word(word: &str) -> bool {
    matches!(class(word), Some(Class::Commonest | Class::Asking))
}

/// Whether a lower-case word is only grammar, as `the` and `whose` are, and `show` is not.
pub fn is_function_word(word: &str) -> bool {
    matches!(class(word), Some(Class::Commonest | Class::Grammar))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stop_words_are_those_that_the_packs_were_trained_on() {
        let trained = "a all an and are as at by do does each find for from give has have how in \
            is its list me of on or return s show that the their to was were what which who with";
        assert!(trained.split(' ').all(is_stop_word));
        assert!(!"be it most no not than this whose The name".split(' ').any(is_stop_word));
    }

    #[test]
    fn verbs_of_asking_are_no_function_words() {
        assert!("the whose not".split(' ').all(is_function_word));
        assert!(!"find list name".split(' ').any(is_function_word));
    }
}
