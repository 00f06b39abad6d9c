environments {
  names     = ["staging", "prod"]
  var_files = ["envs/${name}.tfvars"]
  workspace = name
}
