# shellcheck shell=sh
# An NFS server in the guest, and the client's mounts of it.

# Runs a command in the server's mount namespace, which keeps /proc/fs/nfsd out of the client's table.
on_server() {
    nsenter --mount --target "$(cat /run/server.pid)" "$@"
}

# Grace and lease periods are at their minimum, so that a restarted server serves again soon.
start_nfsd() {
    on_server rpc.nfsd --grace-time 10 --lease-time 10 4
}

# start_nfs_server: exports /export/data and /export/home, so far over TCP alone.
start_nfs_server() {
    modprobe -a nfsd nfsv3 nfsv4 rpcrdma
    mkdir -p /export/data /export/home /var/lib/nfs/v4recovery /run/rpcbind
    chmod 1777 /export/data /export/home
    touch /etc/exports /var/lib/nfs/etab /var/lib/nfs/rmtab
    unshare --mount sh -c 'mount -t nfsd nfsd /proc/fs/nfsd && echo $$ >/run/server.pid && exec sleep inf' &
    within 20 test -s /run/server.pid
    on_server sh -c 'echo 1048576 >/proc/fs/nfsd/max_block_size'
    rpcbind
    # `insecure`, because an RDMA client's port is never a privileged one.
    on_server exportfs -o rw,insecure,no_root_squash,no_subtree_check \
        192.0.2.0/24:/export/data 192.0.2.0/24:/export/home
    on_server rpc.mountd
    start_nfsd
}

# listen_on_rdma: without this the server refuses every RDMA mount.
listen_on_rdma() {
    on_server sh -c 'echo rdma 20049 >/proc/fs/nfsd/portlist'
}

# stop_nfs_server: the ports stay up, and nothing answers on them.
stop_nfs_server() {
    on_server rpc.nfsd 0
}

# restart_nfs_server: stopping nfsd dropped its RDMA listener too.
restart_nfs_server() {
    start_nfsd
    listen_on_rdma
}

# add_nfs_to_fstab DIR OPTIONS: /NAME is the export /export/NAME.
add_nfs_to_fstab() {
    mkdir -p "$1"
    echo "$SERVER:/export$1 $1 nfs $2 0 0" >>/etc/fstab
}

# mount_nfs DIR OPTIONS
mount_nfs() {
    add_nfs_to_fstab "$@"
    mount "$1"
}

# expect_mount_refused DIR
expect_mount_refused() {
    if mount "$1"; then fail "$1 was mounted"; fi
    expect_not_mounted "$1"
}

# expect_connections DIR COUNT rdma|tcp: what the RPC layer really has, whatever the options say.
expect_connections() {
    transports=$(awk -v dir="$1" '$1 == "device" { here = ($5 == dir) } here && $1 == "xprt:" { print $2 }' \
        /proc/self/mountstats | uniq -c | xargs)
    [ "$transports" = "$2 $3" ] || fail "$1 has these connections: $transports"
}

# expect_disconnected: no RDMA transport is connected.
expect_disconnected() {
    within 20 is_disconnected
}

is_disconnected() {
    cat /sys/kernel/sunrpc/xprt-switches/*/*-rdma/xprt_state >/run/states && ! grep -aq CONNECTED /run/states
}
