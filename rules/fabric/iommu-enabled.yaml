id: iommu-enabled
title: "IOMMU on: performance risk"
severity: warning
when:
  - scope.platform.iommu != 'off'
cases:
  - when: [scope.platform.is_grace]
    severity: expected
    message: The IOMMU is on, as it should be on Grace.
  - message: >-
      The IOMMU is on{{ {'passthrough': ', in passthrough mode', 'translated': ', and translating'}[scope.platform.iommu] or '' }}.
      {% if scope.verdict == 'proven' %}GDS works on this node, so this is a question of speed alone.
      {% elif scope.verdict == 'blocked' %}It is not what blocks GDS here.
      {% else %}It may slow GDS, and NVIDIA does not guarantee that GDS works with it.{% endif %}
why: >-
  On x86 the IOMMU can send peer-to-peer traffic through the CPU's root complex. Many systems work
  well with it, and it is often blamed wrongly.
who: Node admin
fix: >-
  Benchmark first. Only if throughput falls short, boot with
  {% if scope.platform.iommu != 'passthrough' %}`iommu=pt`, or with{% endif %} `intel_iommu=off` or `amd_iommu=off`, and compare.
caution: >-
  This needs a reboot and weakens device isolation, on which SR-IOV and virtual machines depend.
  Restoring the kernel's command line undoes it.
check: The same gdsio run is faster than before.
tests:
  - name: on x86
    input: "IOMMU: Pass-through or enabled\n"
    expect: warning
  - name: on Grace
    input: |
      GPU index 0 NVIDIA GH200 480GB bar:disabled bar size (MiB):N/A supports GDS
      IOMMU: Pass-through or enabled
    expect: expected
  - name: the kernel names a domain type even with no IOMMU
    input: "[ 2.8] iommu: Default domain type: Translated\n"
    expect: quiet
