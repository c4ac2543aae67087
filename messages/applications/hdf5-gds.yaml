emitter: HDF5 GDS driver
read: hpc-io/vfd-gds at commit 56df26e, src/H5FDgds.c
from: console
application: true
messages:
  - text: [unable to open cufile driver]
    class: failure
    rule: cufile-unavailable
    means: HDF5's GDS driver could not open the cuFile driver, and does not print the code.
    example: "    #000: /src/vfd-gds/src/H5FDgds.c line 500 in H5FD__gds_open(): unable to open cufile driver"

  - text: [unable to register file with cufile driver]
    class: failure
    rule: file-registration-failed
    stage: file
    means: cuFile refused a file that HDF5's GDS driver opened. The reason is in cufile.log.
    example: "    #000: /src/vfd-gds/src/H5FDgds.c line 500 in H5FD__gds_open(): unable to register file with cufile driver"

  - text: ["H5FD__gds_read(): file read failed", "H5FD__gds_write(): file write failed"]
    class: failure
    rule: direct-io-failed
    stage: io
    means: A read or write by HDF5's GDS driver failed.
    example: "    #000: /src/vfd-gds/src/H5FDgds.c line 500 in H5FD__gds_read(): file read failed: file descriptor = 12, buf = 0x7f2a00000000, total read size = 65536, offset = 0"

  - text: [Successfully opened file w/GDS VFD]
    class: notice
    means: HDF5 opened a file with its GDS driver. Only GPU buffers can take a direct route.
    example: "H5FD__gds_open:553 - Successfully opened file w/GDS VFD"
