emitter: placeholder
read: nothing
from: console
messages:
  - text: [zzqq cufile off]
    class: bypass
    rule: application-bypasses-cufile
    means: It is off.
    example: "zzqq cufile off"
