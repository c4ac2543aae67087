id: acs-redirect
title: ACS may redirect peer-to-peer traffic
severity: warning
confidence: low
when:
  - scope.platform.acs_bridges
cases:
  - when: [scope.platform.is_grace]
    severity: expected
    confidence: high
    message: gdscheck lists ACS on {{ scope.platform.acs_bridges | length | counted('bridge') }}, which is normal on Grace.
  - message: >-
      gdscheck lists ACS on {{ scope.platform.acs_bridges | length | counted('bridge') }}. That
      matters only if one lies between the GPU and its storage device, and redirects.
why: A redirecting bridge sends peer-to-peer traffic up through the root complex, which costs bandwidth.
who: Node admin
fix: Send `sudo lspci -vvv`, which shows whether any of them is on the data path.
caution: Do not clear ACS on every bridge. That removes device isolation, and has taken NVMe controllers offline.
check: No bridge between the GPU and its storage device shows `ReqRedir+` in `ACSCtl`.
tests:
  - name: gdscheck's list
    input: "Found ACS enabled for switch 0000:17:00.0\n"
    expect: warning
  - name: none listed
    input: "IOMMU: disabled\nPlatform verification succeeded\n"
    expect: quiet
