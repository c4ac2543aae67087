id: compat-fallback-allowed
title: Fallback would be silent
severity: info
when:
  - scope.config.fallback_allowed
message: >-
  Fallback is allowed, so a fault in the direct path slows a job and does not fail it.
  {% if shown(scope.config.fallback_variable_off) %}`CUFILE_ALLOW_COMPAT_MODE=false` did not change that in libcufile 1.17 or 1.19.{% endif %}
why: "`use_compat_mode : true` in gdscheck means that fallback is permitted, and not that it is in use."
fix: To have such a fault fail the job, set `properties.allow_compat_mode` to false in cufile.json.
tests:
  - name: the default
    input: '{"properties": {"max_direct_io_size_kb": 1024}}'
    expect: info
  - name: gdscheck's value beats the file
    files:
      cufile.json: '{"properties": {"allow_compat_mode": true}}'
      gdscheck.txt: "properties.use_compat_mode : false\n"
    expect: quiet
