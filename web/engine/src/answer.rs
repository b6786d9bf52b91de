//! An answer in the shape of the package's `RawAnswer`.

use namebound::Answer;
use namebound::entity::EntityId;
use namebound::search::Reason;
use serde_json::{Value, json};

pub fn to_json(answer: &Answer, request: &str) -> String {
    let candidate = |code: &str, confidence: f32, used: &[EntityId], reasons: &[Reason]| {
        let reasons = Vec::from_iter(reasons.iter().map(|it| reason(it, request)));
        json!({ "code": code, "confidence": confidence, "used": used, "reasons": reasons })
    };
    let mut whole = candidate(&answer.code, answer.confidence, &answer.used, &answer.reasons);
    let alternatives = answer.alternatives.iter().map(|it| {
        let mut alternative = candidate(&it.code, it.confidence, &it.used, &it.reasons);
        alternative["warnings"] = json!(it.warnings);
        alternative["imports"] = json!(it.imports);
        alternative
    });
    whole["alternatives"] = alternatives.collect();
    whole["entities"] = json!(answer.entities);
    whole["warnings"] = json!(answer.warnings);
    whole["imports"] = json!(answer.imports);
    whole["scores"] = answer.considered.iter().map(|it| json!([it.id, it.score])).collect();
    whole.to_string()
}

fn reason(reason: &Reason, request: &str) -> Value {
    // JavaScript counts in UTF-16.
    let offset = |byte: usize| request[..byte].encode_utf16().count();
    let words = reason.attention.iter().map(|(bytes, weight)| {
        json!({ "start": offset(bytes.start), "end": offset(bytes.end), "weight": weight })
    });
    let runners_up = (reason.runners_up.iter())
        .map(|(entity, probability)| json!({ "entity": entity, "probability": probability }));
    json!({
        "entity": reason.entity,
        "probability": reason.probability,
        "runnersUp": Vec::from_iter(runners_up),
        "words": Vec::from_iter(words),
    })
}
