variable "stage" {
  default = "prod"
}

module "app" {
  source = "../../app"
  stage  = var.stage
}
