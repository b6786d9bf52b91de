//! Opening each GPU back end. Both load their drivers now, and not when the program starts.

use cubecl::config::{CubeClRuntimeConfig, RuntimeConfig};
use namebound_model::Device;

use super::Adapter;

/// Left alone, CubeCL reads a `cubecl.toml` in or above the working directory, which can name
/// files for it to write.
fn ignore_working_directory() {
    CubeClRuntimeConfig::try_set(CubeClRuntimeConfig::default().override_from_env());
}

#[cfg(feature = "cuda")]
pub fn cuda() -> Result<Adapter, String> {
    // SAFETY: this only loads NVIDIA's library, as any use of CUDA does.
    if !unsafe { cudarc::driver::sys::is_culib_present() } {
        return Err("no NVIDIA driver is installed".into());
    }
    match cudarc::driver::CudaContext::device_count() {
        Ok(0) => return Err("the NVIDIA driver sees no GPU".into()),
        Ok(_) => {}
        Err(error) => return Err(format!("the NVIDIA driver reports {:?}", error.0)),
    }
    // SAFETY: as above.
    if !unsafe { cudarc::nvrtc::sys::is_culib_present() } {
        return Err("the NVRTC library is missing; install the CUDA toolkit".into());
    }
    let toolkit = cubecl::cuda::install::cuda_path();
    if !toolkit.is_some_and(|folder| folder.join("include/cuda_runtime.h").exists()) {
        return Err("CUDA's headers are missing; install the toolkit, or set CUDA_PATH".into());
    }
    ignore_working_directory();
    let device = Device::cuda(0);
    let name = device.identity().map_or("a GPU".into(), |identity| identity.name);
    Ok(Adapter { device, name: format!("{name} on CUDA"), drawback: None })
}

#[cfg(feature = "wgpu")]
pub fn wgpu() -> Result<Adapter, String> {
    use burn::tensor::wgpu::WgpuInitError;
    use burn::tensor::wgpu::wgpu::DeviceType;

    // A process can set the device up only once.
    static ADAPTER: std::sync::OnceLock<Result<Adapter, String>> = std::sync::OnceLock::new();
    let open = || {
        ignore_working_directory();
        let (device, setup) = match Device::wgpu_options().init_with_setup() {
            Ok(found) => found,
            Err(WgpuInitError::AdapterUnavailable { .. }) => {
                return Err("no Vulkan, Metal or DirectX 12 driver offers such a GPU".into());
            }
            Err(error) => return Err(error.to_string()),
        };
        let info = setup.adapter.get_info();
        let drawback = match info.device_type {
            DeviceType::DiscreteGpu => None,
            DeviceType::Cpu => Some("software"),
            _ => Some("not a discrete GPU"),
        };
        Ok(Adapter { device, name: format!("{} on {:?}", info.name, info.backend), drawback })
    };
    ADAPTER.get_or_init(open).clone()
}
