emitter: kvikio
read: rapidsai/kvikio at commit 2e98113d, cpp/ and the Python benchmarks; the headers of 24.10 and 24.12
from: console
application: true
messages:
  - text: [KvikIO not compiled with cuFile.h]
    class: failure
    rule: cufile-unavailable
    means: This kvikio was built without cuFile.
    next: Install a kvikio package from RAPIDS, or build it where the cuFile headers are installed.
    example: "RuntimeError: KvikIO not compiled with cuFile.h"

  - text: [Unable to open GDS file driver]
    class: failure
    rule: cufile-unavailable
    means: kvikio could not open the cuFile driver.
    example: "RuntimeError: Unable to open GDS file driver: CUDA Driver API error"

  - text: [Missing cuFile configuration file]
    class: failure
    rule: cufile-unavailable
    means: kvikio found no cufile.json, which it requires for stream I/O with compatibility mode off.
    next: Provide /etc/cufile.json, or name one in `CUFILE_ENV_PATH_JSON`.
    example: "RuntimeError: Missing cuFile configuration file."

  - text: [Missing the cuFile stream api, "BatchHandle requires cuFile's batch API"]
    class: failure
    rule: cufile-unavailable
    means: The libcufile that kvikio has is too old for stream or batch I/O.
    next: Use kvikio and libcufile from CUDA 12.2 or later.
    example: "RuntimeError: Missing the cuFile stream api."

  - text:
      - "cuFile handle isn't available in compatibility mode"
      - Cannot submit a FileHandle opened in compatibility mode
    class: bypass
    rule: application-bypasses-cufile
    stage: file
    means: >-
      kvikio opened the file without cuFile, and the program then asked for something that only cuFile
      can do.
    next: >-
      Set `KVIKIO_COMPAT_MODE=OFF`, so that kvikio calls cuFile and reports why it cannot. In a
      container, mount /run/udev read-only.
    example: "RuntimeError: Cannot submit a FileHandle opened in compatibility mode"

  - text: ["Unknown compatibility mode: ", KVIKIO_GDS_THRESHOLD has to be]
    regex: '(?i)kvikio|(?:ValueError|what\(\)): +Unknown compatibility mode'
    class: failure
    rule: cufile-unavailable
    means: kvikio stopped at a setting that it cannot read.
    next: >-
      `KVIKIO_COMPAT_MODE` takes OFF, which calls cuFile, ON or AUTO. `KVIKIO_GDS_THRESHOLD` takes a
      number of bytes.
    example: "ValueError: KvikIO failure at: /src/kvikio/cpp/src/compat_mode.cpp:34: Unknown compatibility mode: disabled"

  - text: ["cuFile error at: "]
    regex: ':\d+: (?:Operation not |Input/output error|Invalid argument|No space left|Bad (?:address|file)|Cannot allocate)'
    class: failure
    rule: direct-io-failed
    stage: io
    means: >-
      A kvikio read or write through cuFile failed. kvikio prints a result of -1 as `Operation not
      permitted`, whatever the real error was.
    example: "RuntimeError: cuFile error at: /src/kvikio/cpp/src/file_handle.cpp:160: Operation not permitted"

  # The banner tests whether the mode is other than OFF, and so shows under AUTO too.
  - text: [WARNING - KvikIO compat mode, libcufile.so not used]
    regex: '(?:compat mode|not used)\s*$'
    class: harmless
    means: >-
      From 24.12 kvikio's benchmarks print this under the default mode, even while they use cuFile. Run
      with `KVIKIO_COMPAT_MODE=OFF` to be sure.
    example: "      libcufile.so not used       "
