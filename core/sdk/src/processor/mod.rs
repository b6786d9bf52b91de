//! Finding the CPU or the GPU that a setting asks for.

#[cfg(any(feature = "cuda", feature = "wgpu"))]
mod gpu;

use std::panic::{AssertUnwindSafe, catch_unwind};

use namebound_model::{Device, HostMatrix};

use crate::{DeviceChoice, Error, Result, Settings};

/// A CPU or a GPU that is ready for models.
///
/// ```
/// use namebound::{DeviceChoice, Processor};
///
/// let processor = Processor::for_training(DeviceChoice::Auto)?;
/// println!("{}", processor.name());
/// processor.passed_over().iter().for_each(|reason| println!("{reason}"));
/// # Ok::<(), namebound::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Processor {
    kind: DeviceChoice,
    device: Device,
    name: String,
    passed_over: Vec<String>,
}

/// What a back end found.
#[derive(Clone)]
struct Adapter {
    device: Device,
    name: String,
    /// Why it is unlikely to beat the CPU.
    drawback: Option<&'static str>,
}

impl Processor {
    /// The processor that answers requests. For `Auto` that is the CPU, and no driver is loaded:
    /// a GPU takes longer to compile its kernels than the CPU takes to answer.
    pub fn for_generating(choice: DeviceChoice) -> Result<Self> {
        match choice {
            DeviceChoice::Auto | DeviceChoice::Cpu => Ok(Self::cpu(Vec::new())),
            kind => Self::gpu(kind, false).map_err(|reason| Error::Device { device: kind, reason }),
        }
    }

    /// The processor that trains. `Auto` tries CUDA and then wgpu, and never fails.
    pub fn for_training(choice: DeviceChoice) -> Result<Self> {
        if choice != DeviceChoice::Auto {
            return Self::for_generating(choice);
        }
        let mut passed_over = Vec::new();
        for kind in [DeviceChoice::Cuda, DeviceChoice::Wgpu] {
            match Self::gpu(kind, true) {
                Ok(gpu) => return Ok(Self { passed_over, ..gpu }),
                Err(reason) => passed_over.push(format!("not {kind}: {reason}")),
            }
        }
        Ok(Self::cpu(passed_over))
    }

    /// The device to load models on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Whether it is reached through a GPU back end.
    pub fn is_gpu(&self) -> bool {
        self.kind != DeviceChoice::Cpu
    }

    /// What it is, for people.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Why `Auto` did not take each back end that it tried first.
    pub fn passed_over(&self) -> &[String] {
        &self.passed_over
    }

    /// Runs `work`. On a GPU, a panic becomes an [`Error::Device`], since that is how burn reports
    /// a full or a lost device.
    pub fn guard<T, E: From<Error>>(
        &self,
        work: impl FnOnce() -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        match self.is_gpu() {
            true => caught(work).map_err(|reason| Error::Device { device: self.kind, reason })?,
            false => work(),
        }
    }

    /// Whether it generates with int8 weights, for which only the CPU has kernels.
    pub(crate) fn quantizes(&self, settings: &Settings) -> bool {
        !settings.exact && !self.is_gpu()
    }

    fn cpu(passed_over: Vec<String>) -> Self {
        let name = format!("CPU ({})", std::env::consts::ARCH);
        Self { kind: DeviceChoice::Cpu, device: Device::flex(), name, passed_over }
    }

    fn gpu(kind: DeviceChoice, must_be_fast: bool) -> std::result::Result<Self, String> {
        let Adapter { device, name, drawback } = caught(|| open(kind))??;
        if let Some(drawback) = drawback.filter(|_| must_be_fast) {
            return Err(format!("{name} is {drawback}; --device {kind} uses it all the same"));
        }
        caught(|| try_out(&device))?.map_err(|reason| format!("{name} {reason}"))?;
        Ok(Self { kind, device, name, passed_over: Vec::new() })
    }
}

fn open(kind: DeviceChoice) -> std::result::Result<Adapter, String> {
    match kind {
        #[cfg(feature = "cuda")]
        DeviceChoice::Cuda => gpu::cuda(),
        #[cfg(feature = "wgpu")]
        DeviceChoice::Wgpu => gpu::wgpu(),
        _ => Err(format!("this build lacks it; install with --features {kind}")),
    }
}

/// Compiles and runs one kernel, which an incomplete driver or toolkit cannot.
fn try_out(device: &Device) -> std::result::Result<(), String> {
    let input = HostMatrix { shape: [1, 4], data: vec![1.0, 2.0, 3.0, 4.0] }.into_tensor(device);
    match pollster::block_on(HostMatrix::read(input.clone() * input)) {
        Ok(squares) if squares.data == [1.0, 4.0, 9.0, 16.0] => Ok(()),
        Ok(_) => Err("computes wrong numbers; update its driver".into()),
        Err(error) => Err(format!("cannot run a kernel: {}", gist(&error.to_string()))),
    }
}

fn caught<T>(work: impl FnOnce() -> T) -> std::result::Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        gist(message.or(panic.downcast_ref().copied()).unwrap_or("it failed"))
    })
}

/// A back end's message on one line, without the backtrace that may end it.
fn gist(message: &str) -> String {
    let words = message.split_whitespace().take_while(|word| !word.starts_with("Backtrace"));
    Vec::from_iter(words).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_a_gpu_is_an_error_that_names_the_cause_and_the_way_out() {
        let gpu = Processor { kind: DeviceChoice::Wgpu, ..Processor::cpu(Vec::new()) };
        let error: Error =
            gpu.guard::<(), _>(|| panic!("out of\n  memory\nBacktrace:\n 0: main")).unwrap_err();
        assert_eq!(
            error.to_string(),
            "cannot use the device wgpu: out of memory (--device cpu needs no GPU)"
        );
    }
}
