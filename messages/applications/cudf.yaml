emitter: cuDF
read: >-
  rapidsai/cudf, file_io_utilities.cpp at commit 0081f20af7 and CuFileJni.cpp at 0f6a4f1806, with
  excerpts of later file_io_utilities.cpp, datasource.cpp and data_sink.cpp; the copy of CuFileJni.cpp
  in kvikio at 2e98113d
from: console
application: true
messages:
  - text: ["a file using kvikIO, with compatibility mode on"]
    class: bypass
    rule: application-bypasses-cufile
    stage: file
    means: cuDF had kvikio open a file without cuFile. From 24.12 that is what cuDF does by default.
    next: Set `KVIKIO_COMPAT_MODE=OFF` for every worker. The line then ends in `off`.
    example: "[    71][09:00:00:120044][info  ] Reading a file using kvikIO, with compatibility mode on."

  - text: ["a file using kvikIO, with compatibility mode off"]
    class: notice
    means: cuDF had kvikio open a file with cuFile. That does not show which route cuFile takes.
    example: "[    71][09:00:00:120044][info  ] Writing a file using kvikIO, with compatibility mode off."

  - text: ["with GDS. Data will be "]
    class: bypass
    rule: application-bypasses-cufile
    stage: file
    versions: up to 25.02
    means: cuDF could not set cuFile up for a file, and moves its data through host memory.
    next: >-
      Keep the file on the GDS mount. With `LIBCUDF_CUFILE_POLICY=ALWAYS`, cuDF raises the error instead
      of hiding it.
    run: "/usr/local/cuda/gds/tools/gdscheck -f FILE"
    example: "[    71][09:00:00:120044][info  ] Failed to open file for reading with GDS. Data will be read from the file using a bounce buffer (possible performance impact)."

  - text: [with GDS. Enable bounce buffer fallback]
    class: failure
    rule: file-registration-failed
    stage: file
    versions: up to 25.02
    means: >-
      cuDF could not set cuFile up for a file, and `LIBCUDF_CUFILE_POLICY=ALWAYS` forbids it to go on
      without. The exception that follows says which step failed.
    example: "[    71][09:00:00:120044][error ] Failed to open file for writing with GDS. Enable bounce buffer fallback to write to this file."

  - text: [successfully opened for reading with GDS, successfully opened for writing with GDS]
    class: notice
    versions: up to 25.02
    means: cuDF registered a file with cuFile. That does not show which route cuFile takes.
    example: "[    71][09:00:00:120044][info  ] File successfully opened for reading with GDS."

  - text: [Failed to load cuFile library]
    class: failure
    rule: cufile-unavailable
    means: cuDF could not load libcufile.
    next: Install libcufile where the job runs, and put its directory on the library path.
    run: "ldconfig -p | grep libcufile"
    example: "RuntimeError: CUDF failure at: /src/cudf/cpp/src/io/utilities/file_io_utilities.cpp:150: Failed to load cuFile library"

  - text: [Cannot register file handle with cuFile]
    class: failure
    rule: file-registration-failed
    stage: file
    means: cuFile refused a file that cuDF opened. The reason is in cufile.log.
    example: "RuntimeError: CUDF failure at: /src/cudf/cpp/src/io/utilities/file_io_utilities.cpp:170: Cannot register file handle with cuFile"

  - text: [cuFile error reading from a file, cuFile error writing to a file]
    class: failure
    rule: direct-io-failed
    stage: io
    means: A cuDF read or write through cuFile failed. cuDF does not print the error.
    example: "RuntimeError: CUDF failure at: /src/cudf/cpp/src/io/utilities/file_io_utilities.cpp:240: cuFile error reading from a file"

  - text: [CuFileJni.cpp]
    regex: 'Failed to (?:read|write) (?:file|buffer)|Size of bytes \w+ is different'
    class: failure
    rule: direct-io-failed
    stage: io
    means: A read or write through cuDF's Java binding failed, or moved too few bytes.
    example: "ai.rapids.cudf.CudfException: cuDF failure at: /src/CuFileJni.cpp:230: Failed to write file from buffer: No space left on device"

  - text: [CuFileJni.cpp]
    regex: 'Failed to (?:open file|get file status)'
    class: failure
    rule: file-registration-failed
    stage: file
    means: cuDF's Java binding could not open a file with O_DIRECT.
    next: >-
      Check the path and its permissions. `Invalid argument` means that the file system has no O_DIRECT.
    example: "ai.rapids.cudf.CudfException: cuDF failure at: /src/CuFileJni.cpp:190: Failed to open file to read: Invalid argument"
