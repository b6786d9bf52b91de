//! The application, as a user runs it.

use std::process::Command;

#[test]
fn it_answers_with_its_own_model_and_no_files() {
    let (requests, codes): (Vec<_>, Vec<_>) = [
        ("switch off the kitchen lights", "off(kitchen_light)"),
        ("start boiling some water", "on(kettle)"),
        ("shut the garage", "close(garage_door)"),
        ("outside lamp on, please", "on(porch_light)"),
    ]
    .into_iter()
    .unzip();
    let nowhere = format!("{}/nowhere", env!("CARGO_TARGET_TMPDIR"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_house"));
    command.envs([
        ("HF_HUB_OFFLINE", "1"),
        ("HF_HUB_CACHE", &nowhere),
        ("XDG_CONFIG_HOME", &nowhere),
    ]);
    let output = command.args(requests).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(Vec::from_iter(str::from_utf8(&output.stdout).unwrap().lines()), codes);
}
