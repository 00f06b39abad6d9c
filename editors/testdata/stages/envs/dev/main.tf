variable "stage" {
  default = "dev"

  validation {
    condition     = var.stage == "dev"
    error_message = "This root is only for dev."
  }
}

module "app" {
  source = "../../app"
  stage  = var.stage
}
