site_name: Billing service
theme:
  name: mkdocs
  # It would come from a CDN.
  highlightjs: false
extra_javascript:
  - partiscope.js
