//! Text that was cut, folded or run together.

use super::{RDMA_MOUNT, RESULT, reads, values};
use crate::support::{TCP_MOUNT, analyze};

const GPU_ROW: &str = "GPU 0(UUID: 5d1e0c7a5d1e0c7a) Read: bw=2.125 util(%)=310 n=40960 pcie p2pdma=0 nvfs=960 posix=40000 unalign=0 dr=0 r_sparse=0 r_inline=0 err=0 MiB=40960 Write: bw=0.5 util(%)=12 n=128 posix=0 unalign=0 dr=0 err=0 MiB=128\n";
const WRITES: &str = "Writes : n=1048576 ok=1048570 err=6 writeMiB=1048570 io_state_err=0 pg-cache=0 pg-cache-fail=11 pg-cache-eio=12\n";
const MOUNTINFO: &str = "311 27 0:61 / /sets rw,relatime shared:170 - nfs store.example.org:/sets rw,vers=3,hard,proto=rdma,port=20049,addr=198.51.100.40\n";
const SENTENCE: &str = "Hello, below is all that we could get out of the node before it was handed back to the people who had booked it for the night.\n";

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
