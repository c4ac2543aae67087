//! Text that was cut, folded or run together.

use gdsdoctor::Verdict;

use super::{RDMA_MOUNT, RESULT, reads, values};
use crate::support::{TCP_MOUNT, analyze, try_analyze};

const GPU_ROW: &str = "GPU 0(UUID: 5d1e0c7a5d1e0c7a) Read: bw=2.125 util(%)=310 n=40960 pcie p2pdma=0 nvfs=960 posix=40000 unalign=0 dr=0 r_sparse=0 r_inline=0 err=0 MiB=40960 Write: bw=0.5 util(%)=12 n=128 posix=0 unalign=0 dr=0 err=0 MiB=128\n";
const WRITES: &str = "Writes : n=1048576 ok=1048570 err=6 writeMiB=1048570 io_state_err=0 pg-cache=0 pg-cache-fail=11 pg-cache-eio=12\n";
const MOUNTINFO: &str = "311 27 0:61 / /sets rw,relatime shared:170 - nfs store.example.org:/sets rw,vers=3,hard,proto=rdma,port=20049,addr=198.51.100.40\n";
const ROWS: &str = " NVMe : Supported\n NVMeOF : Unsupported\n SCSI : Unsupported\n NFS : Unsupported\n WekaFS : Unsupported\n Userspace RDMA : Unsupported\n";
const SENTENCE: &str = "Hello, below is all that we could get out of the node before it was handed back to the people who had booked it for the night.\n";

fn is_blocked(text: &str) -> bool {
    try_analyze(text).is_ok_and(|report| report.summary.verdict == Verdict::Blocked)
}

/// Checks that a healthy listing raises no alarm wherever it begins or ends.
fn assert_no_cut_blocks(context: &str, listing: &str) {
    for at in (1..listing.len()).filter(|at| at % 7 == 0 || listing[..*at].ends_with('\n')) {
        for part in [&listing[..at], &listing[at..], &format!("{}\n", listing[..at].trim_end())] {
            assert!(!is_blocked(&format!("{context}{part}")), "{part}");
        }
    }
}

#[test]
fn cut_gdscheck_rows_deny_nothing() {
    assert_no_cut_blocks("", ROWS);
    let denied = ROWS.replace("Supported", "Unsupported");
    assert!(is_blocked(&denied));
    assert!(!is_blocked(&format!("{denied} properties.use_pci_p2pdma : true\n")));
}

#[test]
fn a_cut_lnet_listing_denies_nothing() {
    let mount = "198.51.100.50@o2ib:/oak on /oak type lustre (rw,flock)\n";
    let loopback = "net:\n  - net type: lo\n    local NI(s):\n      - nid: 0@lo\n        status: up\n";
    let fabric =
        "  - net type: o2ib\n    local NI(s):\n      - nid: 198.51.100.13@o2ib\n        status: up\n";
    assert_no_cut_blocks(mount, &format!("{loopback}{fabric}"));
    assert!(is_blocked(&format!("{mount}$ lnetctl net show\n{loopback}$ \n")));
}

#[test]
fn a_cut_listing_of_modules_or_devices_denies_nothing() {
    let top = "Module Size Used by\ntls 155648 0\nveth 40960 0\nbridge 421888 0\noverlay 212992 0\n";
    assert!(values(top, "lsmod").is_empty());
    let whole = values(&format!("{top}nvidia 11583488 12\nxfs 2510848 1\n"), "lsmod");
    assert!(whole[0]["absent"].as_array().unwrap().iter().any(|module| module["value"] == "nvidia_fs"));
    let devices = "$ ls -1 /dev/nvidia*\n/dev/nvidia0\n/dev/nvidiactl\n";
    assert!(values(devices, "device-listing")[0]["gds_nodes"].is_null());
    assert_eq!(values(&format!("{devices}/dev/nvidia-uvm\n"), "device-listing")[0]["gds_nodes"]["value"], 0);
}

#[test]
fn a_mount_table_that_stops_inside_a_row_is_not_whole() {
    let top = "/dev/mapper/sys-root on / type ext4 (rw)\nproc on /proc type proc (rw)\n";
    for (rest, is_whole) in [
        ("", true),
        ("sysfs on /sys type sysfs (rw)\n", false),
        ("/dev/nvme1n1 on /scr\n", false),
        ("tmpfs on /run type tmpfs (rw,no\n", false),
    ] {
        assert_eq!(values(&format!("{top}{rest}"), "mount-table")[0]["whole"], is_whole, "{rest}");
    }
}

#[test]
fn a_listing_of_ports_that_lost_an_end_is_not_whole() {
    let card =
        |index: u8| format!("CA 'mlx5_{index}'\n Firmware version: 28.42.1000\n Port 1:\n  State: Down\n");
    let end = "  Link layer: Ethernet\n";
    for (listing, is_whole) in [(card(0) + end, true), (card(1) + end, false), (card(0), false)] {
        assert_eq!(values(&listing, "rdma-ports")[0]["whole"], is_whole, "{listing}");
    }
}

#[test]
fn rows_on_one_line_are_all_read() {
    for (rows, kind) in [
        (" NVMe : Supported\n NVMeOF : Unsupported\n".to_owned(), "gdscheck"),
        (" NVMe : nvfs, compat\n NFS : compat\n".to_owned(), "gdscheck"),
        (format!("{}{WRITES}", reads(9)), "nvidia-fs-stats"),
        (format!("{RDMA_MOUNT}{TCP_MOUNT}"), "mount-table"),
        ("/dev/nvme1n1 /a xfs rw 0 0\n/dev/nvme2n1 /b xfs rw,noatime 0 0\n".to_owned(), "mount-table"),
    ] {
        assert!(!values(&rows, kind).is_empty());
        assert_eq!(values(&rows.replacen('\n', " ", 1), kind), values(&rows, kind), "{rows}");
    }
}

#[test]
fn a_folded_record_is_read_as_it_was() {
    for (record, kind) in [
        (GPU_ROW, "gds-stats"),
        (WRITES, "nvidia-fs-stats"),
        (RESULT, "gdsio"),
        (RDMA_MOUNT, "mount-table"),
        (MOUNTINFO, "mount-table"),
    ] {
        let expected = values(record, kind);
        assert!(!expected.is_empty());
        for width in [60, 64, 70, 72, 76, 78, 80, 100] {
            let pieces =
                record.trim_end().as_bytes().chunks(width).map(|piece| str::from_utf8(piece).unwrap());
            // Mail drops a space at the end of a line.
            let folded: String = pieces.map(|piece| format!("{}\n", piece.trim_end())).collect();
            assert_eq!(values(&format!("{SENTENCE}\n{folded}"), kind), expected, "{folded}");
        }
    }
}

#[test]
fn lines_that_only_fill_the_row_stay_apart() {
    let row = format!("{:>80}\n", reads(512).trim_end());
    let expected = values(&row, "nvidia-fs-stats");
    for next in ["4 GPUs were busy\n", "err=3 is what we saw last week\n", "CUFILE_LOGGING_LEVEL=TRACE\n"] {
        assert_eq!(values(&format!("{row}{next}"), "nvidia-fs-stats"), expected, "{next}");
    }
    assert_eq!(analyze(format!("{RDMA_MOUNT}{TCP_MOUNT}")).paths.len(), 2);
}
