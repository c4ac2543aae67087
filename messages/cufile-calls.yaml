# A call's name with a word of failure, in the forms that many programs share. The patterns want a word
# or a number other than 0 after `failed` and `error`, so that counts such as `failed=0` do not match.
emitter: any program that calls cuFile
read: the wording that the programs under applications/ have in common; see each for its release
from: console
messages:
  - text: [libcufile.so, find libcufile, load libcufile, open libcufile]
    regex: |-
      (?x)
      libcufile\.so[.\d]*:\ cannot\ open\ shared\ object
      | (?:Error|Exception|\]):?\ (?i:cannot|could\ not|failed\ to|unable\ to)\ (?:find|load|dlopen|open)\ "?libcufile(?:\.so|\s|$)
    class: failure
    rule: cufile-unavailable
    means: >-
      The loader could not find libcufile. Either it is not installed where the program runs, or the
      program asks for `libcufile.so` and only `libcufile.so.0` is there.
    next: >-
      Install libcufile in the image or environment that runs the job, and put its directory on the
      library path. If the name that is asked for has no `.0`, install the development package too, or
      add a link with that name.
    run: "ldconfig -p | grep libcufile"
    example: "OSError: libcufile.so: cannot open shared object file: No such file or directory"

  - text: ["undefined symbol: cuFile", function cuFile, could not find cuFile cuFile]
    regex: '(?:undefined symbol:|could not find cuFile|Error: function) (?P<call>cuFile[A-Z]\w+)'
    class: failure
    rule: cufile-unavailable
    means: >-
      The libcufile that was loaded lacks `{call}`. It is older than the one that the program was built
      for.
    next: >-
      Install the libcufile of the CUDA release that the program was built with, and make sure that no
      older copy comes first on the library path.
    run: "ldconfig -p | grep libcufile"
    example: "ImportError: /opt/venv/lib/loader.so: undefined symbol: cuFileStreamRegister"

  - text: [cuFileDriverOpen]
    regex: |-
      (?x)
      (?i: (?:failed|unable)\ (?:to\ call|to|on|in) | error\ (?:in|calling|from) )\ (?:cuFileDriverOpen(?:_v2)?)\b
      | \b(?:cuFileDriverOpen(?:_v2)?)\b (?:\([^()]*\))? ['":\ ]* (?:(?:call|has|API)\ )? (?:
          (?i:failed|failure) (?: \s*$ | [.!,;] | \s*:\s*(?:$|[^0\s]) | \ [(\[1-9-]
            | \ (?:with|for|on|at|to|in|after|ret|rc|err|errno|error|status|code)\b )
        | (?:returned\ )? (?:an\ )? (?i:error|err|errno) (?:\ code)? (?: \s*$ | [\ :=]+-?[1-9] | \ ?:\ ?[^0\sNnScC] )
        | (?:returned|ret|rc|status|->) [\ :=]+ (?: -[1-9] | 50[0-5]\d\b ) )
    class: failure
    rule: cufile-unavailable
    means: >-
      `cuFileDriverOpen` failed, so cuFile did not start in this process.
    example: "loader: cuFileDriverOpen() failed with status 5011"

  - text:
      - Failed to initialize cuFile driver
      - cufile driver open error
      - cuFile driver open error
      - cuFile driver open failed
      - GDS Driver open failed
    class: failure
    rule: cufile-unavailable
    means: The program could not open the cuFile driver, so cuFile did not start in this process.
    example: "GDS Driver open failed :CUDA Driver API error"

  - text:
      - cuFileDriverSet
      - cuFileSetParameter
      - "cuFileDriverGetProperties("
      - cufile driver set properties failed
      - cufile driver get properties failed
    regex: '(?:cuFileDriver[GS]et\w+|cuFileSetParameter\w+|et properties)(?:\([^()]*\))? failed(?:$|[^=])'
    class: failure
    rule: cufile-call-invalid
    stage: startup
    severity: warning
    effect: doubts
    means: >-
      cuFile refused to change or report one of its settings. A value may be out of range or not a
      multiple of 4 KiB, or the call came at the wrong time: parameters are set before the driver opens,
      and properties after.
    next: >-
      Compare the value with the limits that gdscheck prints, and read cufile.log for the setting that
      was refused.
    run: "/usr/local/cuda/gds/tools/gdscheck -p"
    example: "cuFileDriverSetMaxCacheSize failed"

  # The library logs `cuFileHandleRegister error: ...` itself, after the reason, so that form is left
  # out.
  - text: [cuFileHandleRegister]
    regex: |-
      (?x)
      (?i: (?:failed|unable)\ (?:to\ call|to|on|in) | error\ (?:in|calling|from) )\ (?:cuFileHandleRegister)\b
      | \b(?:cuFileHandleRegister)\b (?:\([^()]*\))? ['":\ ]* (?:(?:call|has|API)\ )? (?:
          (?i:failed|failure) (?: \s*$ | [.!,;] | \s*:\s*(?:$|[^0\s]) | \ [(\[1-9-]
            | \ (?:with|for|on|at|to|in|after|ret|rc|err|errno|error|status|code)\b )
        | (?:returned\ )? (?:an\ )? (?i:error|err|errno) (?:\ code)? [\ :=]+-?[1-9]
        | (?:returned|ret|rc|status|->) [\ :=]+ (?: -[1-9] | 50[0-5]\d\b ) )
    class: failure
    rule: file-registration-failed
    stage: file
    means: >-
      `cuFileHandleRegister` failed: cuFile refused a file. The reason is in cufile.log.
    example: "RuntimeError: cuFileHandleRegister failed (cuFile err=5027, cuda_err=0)"

  - text: [file register error, File register error, Failed to register cuFile handle]
    regex: 'register error ?(?::|$)|cuFile handle: '
    class: failure
    rule: file-registration-failed
    stage: file
    means: cuFile refused to register a file. The reason is in cufile.log.
    example: "file register error: driver or file access error"

  # A program can go on with a buffer that is not registered, so only an exception or an error level
  # blocks the path.
  - text: [cuFileBufRegister]
    regex: |-
      (?x)
      (?:Error:|Exception:|ERROR|FATAL|what\(\):|runtime_error) .*
      (?: cuFileBufRegister (?:\([^()]*\))? \ failed (?:$|[:.,!]|\ [(wf]) | to\ call\ cuFileBufRegister )
      | cuFileBufRegister:\ err=[1-9]
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: >-
      `cuFileBufRegister` failed, and the program treated that as an error: cuFile could not pin its GPU
      buffer.
    example: "RuntimeError: cuFileBufRegister failed (cuFile err=5036, cuda_err=0)"

  - text: [cuFileBufRegister]
    regex: |-
      (?x)
      (?i: (?:failed|unable)\ (?:to\ call|to|on|in) | error\ (?:in|calling|from) )\ (?:cuFileBufRegister)\b
      | \b(?:cuFileBufRegister)\b (?:\([^()]*\))? ['":\ ]* (?:(?:call|has|API)\ )? (?:
          (?i:failed|failure) (?: \s*$ | [.!,;] | \s*:\s*(?:$|[^0\s]) | \ [(\[1-9-]
            | \ (?:with|for|on|at|to|in|after|ret|rc|err|errno|error|status|code)\b )
        | (?:returned\ )? (?:an\ )? (?i:error|err|errno) (?:\ code)? [\ :=]+-?[1-9]
        | (?:returned|ret|rc|status|->) [\ :=]+ (?: -[1-9] | 50[0-5]\d\b ) )
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    severity: warning
    effect: doubts
    means: >-
      `cuFileBufRegister` failed. If the program goes on, cuFile stages that buffer's I/O through GPU
      buffers of its own, which costs a copy and needs pinning to work too.
    example: "[warn] cuFileBufRegister returned -22"

  - text:
      - Failed to register cuFile buffer
      - Buffer register failed
      - buf register failed
      - buffer register A failed
      - buffer register B failed
    regex: '(?:failed ?|buffer):'
    class: failure
    rule: gpu-pin-failed
    stage: buffer
    means: cuFile could not register a GPU buffer.
    example: "buffer register A failed:internal error"

  - text: [cuFileRead, cuFileWrite]
    regex: |-
      (?x)
      (?i: (?:failed|unable)\ (?:to\ call|to|on|in) | error\ (?:in|calling|from) )\ (?:cuFile(?:Read|Write)(?:Async|v)?)\b
      | \b(?:cuFile(?:Read|Write)(?:Async|v)?)\b (?:\([^()]*\))? ['":\ ]* (?:(?:call|has|API)\ )? (?:
          (?i:failed|failure) (?: \s*$ | [.!,;] | \s*:\s*(?:$|[^0\s]) | \ [(\[1-9-]
            | \ (?:with|for|on|at|to|in|after|ret|rc|err|errno|error|status|code)\b )
        | (?:returned\ )? (?:an\ )? (?i:error|err|errno) (?:\ code)? (?: \s*$ | [\ :=]+-?[1-9] | \ ?:\ ?[^0\sNnScC] )
        | (?:returned|ret|rc|status|->) [\ :=]+ (?: -[1-9] ) )
    class: failure
    rule: direct-io-failed
    stage: io
    means: >-
      A read or a write through cuFile failed. With -1 the file system or the device returned an error;
      any other negative result is a cuFile error code.
    example: "RuntimeError: cuFileWrite failed: Input/output error"

  - text:
      - cuFile Read failed
      - cuFile Write failed
      - cuFile read failed
      - cuFile write failed
      - "cuFileRead: "
      - "cuFileWrite: "
      - "[cuFile Error] "
    regex: |-
      (?x)
      cuFile\ (?i:read|write)\ failed (?:$|\ (?:with|for|or|at|on)\ |:\ *[^0\s])
      | cuFile(?:Read|Write):\ (?:Input/output\ error|Invalid\ argument|Operation\ not|Bad\ (?:address|file)|No\ s(?:pace|uch)|Cannot\ alloc|Permission)
      | ^\[cuFile\ Error\]\ (?:unknown\ cufile\ error|internal\ error)
    class: failure
    rule: direct-io-failed
    stage: io
    means: A read or a write through cuFile failed.
    example: "cuFileRead: Input/output error"

  - text: [cuFileRead short read, cuFileWrite short write, cuFile short read]
    class: failure
    rule: direct-io-failed
    stage: io
    means: >-
      cuFile moved fewer bytes than were asked for. The file is shorter than the program expects, or the
      file system filled up during a write.
    next: >-
      Check the size of the file and the free space and quota of its file system. If they are in order,
      send cufile.log with the kernel log.
    example: "RuntimeError: cuFileWrite short write: 4096/65536"

  - text: [cuFileBatchIO]
    regex: |-
      (?x)
      (?i: (?:failed|unable)\ (?:to\ call|to|on|in) | error\ (?:in|calling|from) )\ (?:cuFileBatchIO(?:Set[Uu]p|Submit|GetStatus))\b
      | \b(?:cuFileBatchIO(?:Set[Uu]p|Submit|GetStatus))\b (?:\([^()]*\))? ['":\ ]* (?:(?:call|has|API)\ )? (?:
          (?i:failed|failure) (?: \s*$ | [.!,;] | \s*:\s*(?:$|[^0\s]) | \ [(\[1-9-]
            | \ (?:with|for|on|at|to|in|after|ret|rc|err|errno|error|status|code)\b )
        | (?:returned\ )? (?:an\ )? (?i:error|err|errno) (?:\ code)? (?: \s*$ | [\ :=]+-?[1-9] | \ ?:\ ?[^0\sNnScC] )
        | (?:returned|ret|rc|status|->) [\ :=]+ (?: -[1-9] | 50[0-5]\d\b ) )
    class: failure
    rule: direct-io-failed
    stage: io
    means: >-
      A batch call failed. A batch needs no more entries than `io_batchsize` in cufile.json allows, and
      files and buffers that cuFile accepts.
    next: >-
      Compare the batch size with `properties.max_batch_io_size`, and read cufile.log for the entry that
      was refused.
    run: "/usr/local/cuda/gds/tools/gdscheck -p"
    example: "cuFileBatchIOSubmit failed for batch read"

  - text:
      - Error in setting up Batch
      - Error in setting Up Batch
      - Error in IO Batch Submit
      - Error in IO Batch Get Status
    class: failure
    rule: direct-io-failed
    stage: io
    means: >-
      cuFile could not set up, submit or poll a batch, and the program does not print the code. A batch
      larger than `io_batchsize` in cufile.json is a common cause.
    next: >-
      Read cufile.log for the reason. Keep the batch within `properties.max_batch_io_size`; in NIXL that
      is the backend's `batch_limit`.
    run: "/usr/local/cuda/gds/tools/gdscheck -p"
    example: "E0302 09:00:00.120044 71 gds_utils.cpp:112] Error in setting up Batch"

  - text: [cuFileBatchIOCancel failed, Error in canceling batch, Error in IO Batch Cancel]
    class: failure
    rule: direct-io-failed
    stage: io
    severity: warning
    effect: doubts
    means: >-
      A batch could not be cancelled. Programs cancel one after an error or as they stop, so its
      requests may be incomplete.
    next: Look for an earlier failure in the same log and in cufile.log.
    example: "Error in IO Batch Cancel"

  - text: [cuFileStreamRegister]
    regex: |-
      (?x)
      (?i: (?:failed|unable)\ (?:to\ call|to|on|in) | error\ (?:in|calling|from) )\ (?:cuFileStreamRegister)\b
      | \b(?:cuFileStreamRegister)\b (?:\([^()]*\))? ['":\ ]* (?:(?:call|has|API)\ )? (?:
          (?i:failed|failure) (?: \s*$ | [.!,;] | \s*:\s*(?:$|[^0\s]) | \ [(\[1-9-]
            | \ (?:with|for|on|at|to|in|after|ret|rc|err|errno|error|status|code)\b )
        | (?:returned\ )? (?:an\ )? (?i:error|err|errno) (?:\ code)? (?: \s*$ | [\ :=]+-?[1-9] | \ ?:\ ?[^0\sNnScC] )
        | (?:returned|ret|rc|status|->) [\ :=]+ (?: -[1-9] | 50[0-5]\d\b ) )
    class: failure
    rule: cufile-call-invalid
    stage: startup
    severity: warning
    effect: doubts
    means: >-
      cuFile refused to register a CUDA stream for asynchronous I/O. The stream or its flags are not
      valid, or the library has no stream support here.
    next: Check that libcufile is 1.7 or later and that `execution.parallel_io` is on, and read cufile.log.
    run: "/usr/local/cuda/gds/tools/gdscheck -p"
    example: "RuntimeError: cuFileStreamRegister failed: cuFileError(err=5022, cu_err=0)"

  - text:
      - cuFileBufDeregister
      - cuFileStreamDeregister
      - cuFileDriverClose
      - cufile driver close failed
      - buffer deregister failed
      - Buffer Deregister failed
      - buf deregister failed
      - Error De-Registering Buffer
      - Unable to close GDS file driver
      - Unable to close cuFileDriver
    regex: |-
      (?x)
      (?:[Dd]eregister|[Cc]lose) (?:\ ?\([^()]*\))? \ (?: failed (?:$|[.!]|\ ?:\ ?[^0\s]|\ [(w]) | returned\ an\ error )
      | Failed\ on\ cuFileBufDeregister | De-Registering | Unable\ to\ close
    class: failure
    rule: cufile-call-failed
    stage: io
    severity: warning
    means: >-
      A buffer, a stream or the driver could not be released. That moves no data, and usually means that
      it was never registered or was released twice.
    next: >-
      Look for a failed registration earlier in the log. If there is none, check the order in which the
      program cleans up.
    example: "cuFileDriverClose failed with error code: 5006"
