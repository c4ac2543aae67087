emitter: NVIDIA's cuFile samples
read: >-
  NVIDIA/MagnumIO at commit 48103b8, gds/samples; the lines that other programs have copied are in
  cufile-calls.yaml
from: console
application: true
messages:
  # These lines do not name cuFile, so the pattern holds to their exact form and to errors of storage.
  - text: ["read failed : ", "write failed : "]
    regex: |-
      (?x)
      ^\s*(?P<direction>read|write)\ failed\ :\ (?P<reason>
        Input/output\ error | Invalid\ argument | Operation\ not\ (?:supported|permitted) | Bad\ (?:address|file\ descriptor)
        | internal\ error | (?:nvidia-fs|GPUDirect|CUDA\ Driver).*
      )\s*$
    class: failure
    rule: direct-io-failed
    stage: io
    means: >-
      A {direction} through cuFile failed: {reason}.
    example: "read failed : Operation not supported"

  - text: ["io error issued size:", SHA SUM Mismatch]
    regex: '^\s*(?:io error issued size:\d+ read:|SHA SUM Mismatch\s*$)'
    class: failure
    rule: direct-io-failed
    stage: io
    means: A sample moved less than it asked for, or read back other data than it wrote.
    next: >-
      Run the sample again on a new file. If the data still differs, stop using GDS on that mount, and
      send cufile.log and the kernel log to the storage vendor.
    example: "SHA SUM Mismatch"

  - text: [Requested batch Size exceeds maximum Batch Size limit]
    class: failure
    rule: cufile-call-invalid
    stage: io
    means: The sample was asked for more batch entries than it allows.
    next: Ask for no more than the limit that it prints.
    example: "Requested batch Size exceeds maximum Batch Size limit:128"

  - text: ["PASS: cufile error status:", "PASS: cufile success status:"]
    class: harmless
    means: Sample 008 prints cuFile's error texts on purpose. Nothing failed.
    example: "PASS: cufile error status:GPUDirect Storage not supported on current platform"
