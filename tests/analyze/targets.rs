//! Which targets decide a scope's verdict.

use gdsdoctor::Verdict;

use crate::support::*;

/// A node with /mnt/a on RDMA, and /mnt/b on the given transport.
fn node(name: &str, transport: &str) -> String {
    let mounts = nfs_mount("/mnt/a", "rdma") + &nfs_mount("/mnt/b", transport);
    format!("root@{name}:~# mount -t nfs\n{mounts}root@{name}:~# gdscheck -p | grep NFS\nNFS : Supported\n")
}

#[test]
fn a_tcp_mount_beside_an_rdma_one_decides_nothing() {
    assert_eq!(analyze(node("ash-01", "tcp")).summary.verdict, Verdict::Ready);
}

#[test]
fn it_decides_where_a_peer_has_it_on_rdma() {
    let report = analyze_files(&[("a", &node("ash-01", "tcp")), ("b", &node("ash-02", "rdma"))]);
    assert_eq!(report.summary.cause.as_deref(), Some("nfs-not-rdma"));
}

#[test]
fn it_decides_where_fstab_has_it_on_rdma() {
    let fstab =
        "root@ash-01:~# cat /etc/fstab\nfiler.example.net:/vol/mnt/b /mnt/b nfs vers=3,proto=rdma 0 0\n";
    assert_eq!(analyze(node("ash-01", "tcp") + fstab).summary.cause.as_deref(), Some("nfs-not-rdma"));
}
