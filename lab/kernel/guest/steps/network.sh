# shellcheck shell=sh
# A RoCE fabric inside the guest: the client's ports ens1 and ens2, the server's port srv0, and a switch.
#
# Soft-RoCE works only in the first network namespace, so client and server share it, and only the switch
# (a bridge) has its own. The host later takes the server's port out of each bundle.

SERVER=192.0.2.100

# add_port INTERFACE RDMA_DEVICE: a port with jumbo frames, cabled to the switch's port to-INTERFACE.
add_port() {
    ip link add "$1" mtu 9000 type veth peer name "to-$1" mtu 9000 netns switch
    ip -n switch link set "to-$1" master bridge up
    ip link set "$1" up
    rdma link add "$2" type rxe netdev "$1"
}

# The kernel would deliver traffic between two of its own addresses over loopback, where no fault of the
# fabric could touch it. So outgoing packets are routed before the table of local addresses is asked:
# those for the server by the main table, as on a real client, and those for the client by table 10.
# Rule 12 is for the RDMA listener, which rejects a client unless the route back leaves by its own port.
route_through_switch() {
    ip -batch - <<END
rule add pref 10 iif lo to $SERVER lookup main
rule add pref 11 iif lo to 192.0.2.0/24 lookup 10
rule add pref 12 oif srv0 lookup 10
rule add pref 100 lookup local
rule del pref 0
route add 192.0.2.0/24 dev srv0 src $SERVER table 10
END
    sysctl -qw net.ipv4.conf.all.accept_local=1 net.ipv4.conf.all.arp_ignore=1
}

# start_fabric: the switch, the server's port and the client's first port.
start_fabric() {
    modprobe -a veth bridge crc32_generic rdma_rxe rdma_ucm ib_umad
    ip link set lo up
    ip netns add switch
    ip -n switch link add bridge up type bridge
    add_port ens1 rxe0
    ip address add 192.0.2.11/24 dev ens1
    add_port srv0 rxe_srv
    ip address add "$SERVER/32" dev srv0
    route_through_switch
    within 20 ping -q -c 1 -W 1 "$SERVER"
}

# add_second_port: on the same subnet. Its route comes after the first port's, and so is not used.
add_second_port() {
    add_port ens2 rxe1
    ip address add 192.0.2.12/24 dev ens2
}

# pull_cable INTERFACE: the port loses its carrier, and stays configured.
pull_cable() {
    ip -n switch link set "to-$1" down
    within 10 grep -qx 0 "/sys/class/net/$1/carrier"
}

# plug_cable INTERFACE
plug_cable() {
    ip -n switch link set "to-$1" up
    within 10 grep -qx 1 "/sys/class/net/$1/carrier"
}

# shrink_switch_mtu: the switch drops what is over 1500 bytes, while both ends still send 9000.
shrink_switch_mtu() {
    ip -n switch link set to-ens1 mtu 1500
    ping -q -c 1 -W 5 "$SERVER"
    if ping -q -c 1 -W 2 -M 'do' -s 8000 "$SERVER"; then fail "a jumbo frame still passes"; fi
}

# expect_route INTERFACE: the port through which the kernel reaches the server.
expect_route() {
    ip route get "$SERVER" | grep "dev $1 " || fail "the server is not reached through $1"
}
