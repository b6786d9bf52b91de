//! The part of the SDK that a browser uses.

use std::sync::Arc;

use namebound::model::Device;
use namebound::{Answer, Answerer, Engine, Model, Progress, Recipe, find_pack};

const SHOP: &str = concat!("sql:", env!("CARGO_MANIFEST_DIR"), "/../examples/shop.sql");

#[test]
fn it_gives_the_engines_answer_with_a_reason_for_each_entity() {
    let engine = Engine::builder().build().unwrap();
    let settings = engine.settings();
    let plugins = engine.plugins();
    let pack = find_pack("sql", settings).unwrap();
    let recipe = Recipe::Pack(Box::new(pack.clone()));
    let bundle = recipe.bundle(settings, Progress::default()).unwrap();
    let model = Arc::new(Model::from_bundle(Some(&pack), &bundle, &Device::flex()).unwrap());
    let language = plugins.language("sql").unwrap();
    let shop = plugins.open(SHOP).unwrap();
    let answerer = pollster::block_on(Answerer::new(model, language, shop.into())).unwrap();

    let text = "The city of each customer with a pending order";
    let answer = answerer.answer(text, None, &settings.limits, None);
    let Answer { code, confidence, entities, used, reasons, .. } =
        pollster::block_on(answer).unwrap();
    let plain = engine.generate(&engine.open(SHOP).unwrap(), text).unwrap();
    assert_eq!((code, confidence), (plain.code, plain.confidence));
    assert!(plain.reasons.is_empty());

    assert_eq!(Vec::from_iter(reasons.iter().map(|reason| reason.entity)), used);
    let of = |name| &reasons[entities.iter().position(|own| own == name).unwrap()];
    let city = of("customers.city");
    let (bytes, _) = city.attention.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    assert_eq!(&text[bytes.clone()], "city");
    assert!(city.runners_up.iter().all(|&(_, rival)| Some(rival) < city.probability));
    assert_eq!(city.runners_up.len(), 3);
    assert_eq!(of("orders.customer_id").probability, None);
}
