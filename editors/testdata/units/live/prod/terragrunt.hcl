include "root" {
  path   = find_in_parent_folders("root.hcl")
  expose = true
}

terraform {
  source = "../../modules//queue"
}

inputs = {
  queue_name = "${include.root.locals.product}-orders"
  # more
}
