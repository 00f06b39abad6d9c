- id: hcl-ls-check
  name: hcl-ls check
  description: Report what would make a Terraform or OpenTofu plan fail.
  entry: hcl-ls check
  language: golang
  files: \.((tf|tofu|tfvars)(\.json)?|tftpl|hcl)$
  # An edit in one module can make another fail, so the whole tree is checked.
  pass_filenames: false
