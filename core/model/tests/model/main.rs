//! The model on real checkpoints, which are downloaded once.

mod network;
mod search;
mod t5;

use std::sync::LazyLock;

use namebound::{Progress, Settings, fetch_base};
use namebound_model::t5::T5;
use namebound_model::{BaseModel, Device, Tensor, Values};

fn load(id: &str, revision: &str) -> T5 {
    let base = BaseModel { id: id.into(), revision: revision.into(), ..BaseModel::default() };
    let checkpoint = fetch_base(&base, &Settings::default(), Progress::default()).unwrap();
    T5::load(&checkpoint, &Device::flex()).unwrap()
}

static T5_SMALL: LazyLock<T5> =
    LazyLock::new(|| load("google-t5/t5-small", "df1b051c49625cf57a3d0d8d3863ed4d13564fe4"));

fn read(tensor: Tensor<2>) -> Values {
    pollster::block_on(Values::read(tensor)).unwrap()
}
