emitter: spark-rapids
read: NVIDIA/spark-rapids, RapidsGdsStore.scala at commit 05db5deade
from: console
application: true
messages:
  - text: [" via GDS"]
    regex: '(?:Spilled to|Created device buffer for) (?P<file>/\S+) \d+:\d+ via GDS'
    class: notice
    versions: before 23.10
    means: spark-rapids spilled to {file} through cuFile, or read it back.
    example: "26/03/02 09:00:00 DEBUG RapidsGdsStore: Spilled to /mnt/spill/temp_local_3 0:8388608 via GDS"

  - text: [Unable to delete GDS spill path]
    class: harmless
    versions: before 23.10
    means: A spill file was left behind. That takes space, and does not affect the data path.
    example: "26/03/02 09:00:00 WARN RapidsGdsStore: Unable to delete GDS spill path /mnt/spill/temp_local_3"
