//! Rounds of repair, driven by writers whose replies are written out.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::task::Poll;

use namebound_entity::{
    Catalog, Entity, EntityId, ErrorKind, Fit, Grammar, Language, Likeness, Marked, Plain, Reader,
    Rendered, Request, TextGrammar, ValueMatch,
};
use namebound_search::{
    BoundRequest, Error, Message, Outcome, Pipeline, Reply, Result, Role, Watch, Writer,
    WriterConfig,
};
use pollster::block_on;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::tokens::Fussy;

/// Gives its replies in turn, and then repeats the last. Each keeps the search waiting a while.
#[derive(Default)]
struct Script {
    replies: Vec<String>,
    config: WriterConfig,
    conversations: Mutex<Vec<Vec<Message>>>,
    waiting: AtomicUsize,
    most_waiting: AtomicUsize,
}

struct Scripted(Arc<Script>);

impl Writer for Scripted {
    fn config(&self) -> WriterConfig {
        self.0.config
    }

    async fn write(&self, conversation: &[Message]) -> Result<Reply> {
        let Script { replies, conversations, waiting, most_waiting, .. } = &*self.0;
        conversations.lock().unwrap().push(conversation.to_vec());
        most_waiting.fetch_max(waiting.fetch_add(1, Ordering::Relaxed) + 1, Ordering::Relaxed);
        let mut polls = 0;
        std::future::poll_fn(|context| {
            context.waker().wake_by_ref();
            polls += 1;
            if polls == 10 { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
        waiting.fetch_sub(1, Ordering::Relaxed);
        if conversation[0].text.contains("Request: break") {
            return Err(Error::Model("broken".into()));
        }
        let repairs = conversation.iter().flat_map(|it| it.text.matches("cannot be used")).count();
        Ok(Reply::new(&replies[repairs.min(replies.len() - 1)]))
    }
}

fn script(replies: &[&str]) -> Script {
    Script { replies: replies.iter().map(|&it| it.into()).collect(), ..Script::default() }
}

fn catalog() -> Catalog {
    let mut catalog = Catalog::default();
    catalog.properties.insert(Plain::KEYWORDS.into(), "make".into());
    catalog.entities.extend(["unit-tests", "docs"].map(|name| Entity::new("target", name)));
    catalog.entities[1].values = vec!["Zanzibar".into()];
    catalog
}

fn search(
    script: &Arc<Script>,
    grammar: &dyn Grammar,
    requests: &[Request],
    watch: Option<Watch>,
) -> Vec<Result<Outcome>> {
    let pipeline = Pipeline::with_writer(Fussy, Scripted(Arc::clone(script)));
    let index = block_on(pipeline.index(Arc::new(catalog()), &Default::default())).unwrap();
    let bound = requests.iter().map(|request| {
        let mut bound = BoundRequest::new(request, &index, &Plain, grammar);
        bound.watch = watch;
        bound
    });
    block_on(pipeline.generate(&Vec::from_iter(bound), 5))
}

fn answer(script: &Arc<Script>, watch: Option<Watch>) -> Result<Outcome> {
    search(script, &*Plain.bind(&catalog()).unwrap(), &[Request::new("test it")], watch).remove(0)
}

#[test]
fn a_writer_is_told_which_name_does_not_exist_and_what_is_near() {
    let script =
        Arc::new(script(&["Try:\n```sh\nmake unit-test\n```", "", "Code: make unit-tests"]));
    let best = answer(&script, None).unwrap().candidates.remove(0);
    assert_eq!((&*best.rendered.code, best.confidence), ("make unit-tests", 0.25));
    let conversation = script.conversations.lock().unwrap().pop().unwrap();
    let roles = Vec::from_iter(conversation.iter().map(|message| message.role == Role::User));
    assert_eq!(roles, [true, false, true]);
    assert_eq!(conversation[1].text, "```\nmake unit-test\n```");
    for part in ["\"unit-test\" is no name", "near unit-test: unit-tests.\n"] {
        assert!(conversation[2].text.contains(part), "{conversation:?}");
    }
    assert!(conversation[2].text.contains("empty"), "{conversation:?}");
}

#[test]
fn whatever_a_writer_replies_no_invented_name_comes_out() {
    let pieces =
        ["make ", "docs ", "unit-tests ", "frob ", "```\n", "\n", "`", "Use ", ".", "\x1b"];
    let mut rng = StdRng::seed_from_u64(1);
    let mut answered = 0;
    for _ in 0..2000 {
        let mut reply = || {
            let count = rng.random_range(0..6);
            String::from_iter((0..count).map(|_| *pieces.choose(&mut rng).unwrap()))
        };
        let script = Arc::new(script(&[&reply(), &reply()]));
        let watch = |draft: &str| {
            assert_eq!(draft, "");
            ControlFlow::Continue(())
        };
        let outcome = answer(&script, Some(&watch));
        let shown = format!("{outcome:?}");
        assert!(
            !shown.contains("frob") && !shown.contains("u{1b}"),
            "{:?}: {shown}",
            script.replies
        );
        let asked = script.conversations.lock().unwrap().len();
        assert!(outcome.is_ok() && asked <= 2 || asked == 4, "{:?}", script.replies);
        answered += usize::from(outcome.is_ok());
    }
    assert!((100..1900).contains(&answered), "{answered}");
}

#[test]
fn a_batch_keeps_a_few_requests_in_flight_and_their_failures_apart() {
    let mut script = script(&["make doc", "make docs"]);
    script.config.concurrency = 3;
    let script = Arc::new(script);
    let texts = Vec::from_iter(["a", "fail", "break", "b"].into_iter().cycle().take(50));
    let requests = Vec::from_iter(texts.iter().map(|&text| Request::new(text)));
    let outcomes = search(&script, &*Plain.bind(&catalog()).unwrap(), &requests, None);
    assert!(outcomes.iter().map(Result::is_ok).eq(texts.iter().map(|text| text.len() == 1)));
    assert_eq!(script.most_waiting.load(Ordering::Relaxed), 3);
}

#[test]
fn a_request_can_be_cancelled_while_it_waits() {
    let script = Arc::new(script(&["make docs"]));
    let watch = |_: &str| match script.waiting.load(Ordering::Relaxed) {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    assert!(matches!(answer(&script, Some(&watch)), Err(Error::Cancelled)));
}

/// Accepts nothing, and quotes stored values wherever it can.
struct Talkative(ErrorKind);

impl Grammar for Talkative {
    fn check(&self, _: &str) -> namebound_entity::Result<()> {
        unreachable!("a writer's code is judged as text")
    }

    fn text(&self) -> Option<&dyn TextGrammar> {
        Some(self)
    }
}

impl TextGrammar for Talkative {
    fn prompt(
        &self,
        request: &Request,
        _: &[EntityId],
        _: Reader,
    ) -> namebound_entity::Result<String> {
        Ok(format!("{:?} or Zanzibar", request.values()))
    }

    fn mark(&self, _: &Request, code: &str) -> namebound_entity::Result<Marked> {
        Ok(Marked::new(code))
    }

    fn names(&self, _: &Request, _: &str) -> namebound_entity::Result<Vec<EntityId>> {
        unreachable!("a writer is offered no names")
    }

    fn fit(&self, _: &Request, _: &str) -> namebound_entity::Result<Fit> {
        Ok(Fit::Open)
    }

    fn finish(&self, request: &Request, _: &str) -> namebound_entity::Result<Rendered> {
        let message = format!("did you mean {:?} or Zanzibar?", request.values()[0].value);
        Err(namebound_entity::Error::new(self.0, message))
    }
}

fn about_a_value() -> [Request; 1] {
    [Request::new("lodz").with_values(vec![ValueMatch::new(0, 0..1, "Łódź", Likeness::Typo)])]
}

#[test]
fn stored_values_are_in_a_prompt_or_a_repair_only_if_the_writer_may_see_them() {
    for sees_values in [false, true] {
        let mut script = script(&["make docs"]);
        script.config.sees_values = sees_values;
        let script = Arc::new(script);
        search(&script, &Talkative(ErrorKind::Invalid), &about_a_value(), None);
        let conversation = script.conversations.lock().unwrap().pop().unwrap();
        assert_eq!(conversation[0].text.contains("Łódź"), sees_values);
        assert_eq!(conversation[0].text.contains("Zanzibar"), sees_values);
        assert_eq!(conversation[2].text.contains("Łódź"), sees_values);
        assert_eq!(conversation[2].text.contains("Zanzibar"), sees_values);
    }
}

#[test]
fn text_after_the_end_of_the_code_or_that_reorders_it_is_rejected() {
    for reply in ["make docs\nmake unit-tests", "make docs '\u{202e}'"] {
        let outcome = answer(&Arc::new(script(&[reply])), None);
        assert!(matches!(outcome, Err(Error::Rejected { .. })), "{outcome:?}");
    }
}

#[test]
fn a_refusal_is_final() {
    let script = Arc::new(script(&["make docs"]));
    let outcome = search(&script, &Talkative(ErrorKind::Refused), &about_a_value(), None).remove(0);
    assert!(matches!(outcome, Err(Error::Language(error)) if error.kind == ErrorKind::Refused));
    assert_eq!(script.conversations.lock().unwrap().len(), 1);
}
