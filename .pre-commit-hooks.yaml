- id: hcl-ls-check
  name: hcl-ls check
  description: Report what would make a Terraform or OpenTofu plan fail.
  entry: hcl-ls check
  language: golang
  # A plan may read any file, such as YAML or JSON, and pre-commit matches no pattern against a file that is deleted.
  always_run: true
  # An edit in one module can make another fail, so the whole tree is checked.
  pass_filenames: false
