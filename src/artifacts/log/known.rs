//! The messages that facts are built from.

use crate::source::{LogSource, MessageId, MessageSpec, RuleText, Stage};

pub const FIRST_MESSAGE: &str = "driver open invoked";

/// Messages that facts are built from. Messages that only a rule cares about are in its file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Known {
    /// A failure of cuFile, in its log or on a console, that matches no message. This and the
    /// next two have no text of their own.
    OtherError,
    /// The same of nvidia-fs at work, in the kernel's log.
    OtherDriverError,
    /// The same of nvidia-fs as it loads.
    OtherLoadError,
    /// Logged once as a process starts, so a second one under the same pid begins a new run.
    ProcessStart,
    /// Logged, at INFO, once a process has started and before it can open a file.
    StartComplete,
    Submission,
    /// From 1.17 the only trace, at the default level, of a file that was refused or fell back.
    Volume,
    /// A device node would not open. cuFile tries them only once it has found the module loaded.
    DeviceRefused,
    /// A file was refused because its storage's driver is on the denylist.
    DriverDenied,
    Boot,
    ModuleLoaded,
    ModuleUnloaded,
    GpuDriverLoaded,
    IommuActive,
    IommuDomain,
    /// The echo of `intel_iommu=on`, which is logged whether or not there is an IOMMU.
    IommuAsked,
    /// An IOMMU that the firmware describes.
    IommuDescribed,
    /// Logged once every built-in driver has started.
    KernelStarted,
    Hypervisor,
    Ext4Mounted,
    /// An NFS server that stopped answering, or answered again.
    NfsServer,
    /// An NVMe controller that did not come back from a reset.
    NvmeLost,
    /// An NVMe-oF controller that has its connection back.
    NvmeReconnected,
    PcieError,
    PcieRecovery,
}

impl Known {
    /// The text of [`Known::Volume`].
    pub const VOLUME_DUMP: &str = "dumping volume attributes";

    /// The texts of [`Known::ProcessStart`] with fallback allowed, and with it off.
    pub const STARTS_WITHOUT_MODULE: [&str; 2] = ["running in compatible mode", "nvidia-fs.ko driver"];

    /// Its text where the configuration forces compatible mode.
    pub const STARTS_FORCED: &str = "forcing cufile into";

    pub(super) const ALL: [Known; 25] = [
        Known::OtherError,
        Known::OtherDriverError,
        Known::OtherLoadError,
        Known::ProcessStart,
        Known::StartComplete,
        Known::Submission,
        Known::Volume,
        Known::DeviceRefused,
        Known::DriverDenied,
        Known::Boot,
        Known::ModuleLoaded,
        Known::ModuleUnloaded,
        Known::GpuDriverLoaded,
        Known::IommuActive,
        Known::IommuDomain,
        Known::IommuAsked,
        Known::IommuDescribed,
        Known::KernelStarted,
        Known::Hypervisor,
        Known::Ext4Mounted,
        Known::NfsServer,
        Known::NvmeLost,
        Known::NvmeReconnected,
        Known::PcieError,
        Known::PcieRecovery,
    ];

    pub const fn id(self) -> MessageId {
        MessageId(self as usize)
    }

    /// Whether a message stands for the failures that match no other.
    pub fn is_catch_all(message: MessageId) -> bool {
        [Known::OtherError, Known::OtherDriverError, Known::OtherLoadError].map(Known::id).contains(&message)
    }

    pub(super) fn spec(self) -> MessageSpec {
        use LogSource::{Cufile, Kernel};
        let spec = |from, text: &[&'static str], regex: Option<&'static str>| MessageSpec {
            from,
            text: text.iter().copied().map(RuleText::from).collect(),
            regex: regex.map(RuleText::from),
            driver: None,
            stage: Stage::Startup,
            touches: None,
            verbose: false,
            echoes_start: false,
            catalogued: None,
        };
        match self {
            Known::OtherError => MessageSpec { stage: Stage::Buffer, ..spec(Cufile, &[], None) },
            Known::OtherDriverError => MessageSpec { stage: Stage::Io, ..spec(Kernel, &[], None) },
            Known::OtherLoadError => spec(Kernel, &[], None),
            Known::StartComplete => MessageSpec {
                verbose: true,
                ..spec(Cufile, &["initialization complete"], Some("^(?i:cufile) init"))
            },
            Known::ProcessStart => {
                let texts = [
                    FIRST_MESSAGE,
                    Known::STARTS_WITHOUT_MODULE[0],
                    Known::STARTS_WITHOUT_MODULE[1],
                    "nvidia_peermem.ko is not",
                    "cuInit Failed",
                    Known::STARTS_FORCED,
                ];
                spec(Cufile, &texts, None)
            }
            Known::Submission => MessageSpec {
                stage: Stage::Io,
                verbose: true,
                ..spec(Cufile, &["nvfs_io_submit file_offset"], None)
            },
            Known::Volume => {
                let fields = r"DEVNAME:(?P<device>[^,\s]+)(?:.*ID_FS_TYPE:(?P<fstype>\w+))?";
                MessageSpec { stage: Stage::File, ..spec(Cufile, &[Known::VOLUME_DUMP], Some(fields)) }
            }
            Known::DeviceRefused => spec(Cufile, &[" open failed. error: "], Some(r"/dev/nvidia-fs\d+ open")),
            Known::DriverDenied => MessageSpec {
                stage: Stage::File,
                ..spec(Cufile, &["has been disabled for module"], Some(r"module: ?(?P<driver>\S+)"))
            },
            Known::Boot => spec(Kernel, &["Linux version "], Some(r"^Linux version (?P<release>\d\S+)")),
            Known::ModuleLoaded => spec(Kernel, &["nvidia_fs: registered correctly with major"], None),
            Known::ModuleUnloaded => {
                spec(Kernel, &["nvidia_fs: driver unloaded", "nvidia-fs:driver unloaded"], None)
            }
            Known::GpuDriverLoaded => {
                let fields = r"UNIX (?P<open>Open )?.*?Module(?: for \S+)?\s+(?P<version>\d[\d.]+)";
                spec(Kernel, &["NVRM: loading NVIDIA UNIX"], Some(fields))
            }
            Known::IommuActive => spec(
                Kernel,
                &[
                    "Adding to iommu group",
                    "DMAR: Intel(R) Virtualization Technology for Directed",
                    "AMD-Vi: Found IOMMU",
                ],
                None,
            ),
            Known::IommuDomain => {
                spec(Kernel, &["iommu: Default domain type"], Some(r"type: (?P<domain>\w+)"))
            }
            Known::IommuAsked => spec(Kernel, &["DMAR: IOMMU enabled"], None),
            Known::IommuDescribed => spec(Kernel, &["DRHD base"], None),
            Known::KernelStarted => spec(Kernel, &["Freeing unused kernel"], None),
            Known::Hypervisor => spec(Kernel, &["Hypervisor detected: "], None),
            Known::Ext4Mounted => {
                let fields =
                    r"EXT4-fs \((?P<volume>[^)]+)\).* (?:with (?P<mode>\w+) data mode|without journal)";
                spec(Kernel, &["): mounted filesystem"], Some(fields))
            }
            Known::NfsServer => {
                let fields =
                    r"server (?P<server>\S+) (?:not responding, )?(?P<state>OK|still trying|timed out)";
                spec(Kernel, &["nfs: server "], Some(fields))
            }
            Known::NvmeLost => {
                let texts = ["Disabling device after reset failure", "Removing after probe failure"];
                spec(Kernel, &texts, Some(r"nvme nvme(?P<controller>\d+): "))
            }
            Known::NvmeReconnected => {
                spec(Kernel, &["Successfully reconnected ("], Some(r"(?P<controller>nvme\d+): "))
            }
            Known::PcieError => {
                let fields =
                    r"(?P<driver>\S+) (?P<address>[0-9a-f:]{10,}\.\d): .*severity=(?P<severity>[^,]+)";
                spec(Kernel, &["PCIe Bus Error"], Some(fields))
            }
            Known::PcieRecovery => {
                let fields = r"(?P<address>[0-9a-f:]{10,}\.\d): .*recovery (?P<outcome>successful|failed)";
                spec(Kernel, &["device recovery ", "Device recovery "], Some(fields))
            }
        }
    }
}
