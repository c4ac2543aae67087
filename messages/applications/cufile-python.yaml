emitter: cufile-python
read: cufile-python 0.2.0, whose failed calls are in cufile-calls.yaml
from: console
application: true
messages:
  - text: ["No module named 'cufile'"]
    class: failure
    rule: cufile-unavailable
    means: The cufile-python package, through which LMCache calls cuFile, is not installed.
    next: >-
      Install `cufile-python` in the environment that runs the job. It also needs `libcufile.so` under
      that exact name.
    example: "ModuleNotFoundError: No module named 'cufile'"
