locals {
  replicas = var.environment == "prod" ? 3 : 1
  host     = "${local.name}.internal"
  subnet   = cidrsubnet("10.0.0.0/16", 8, 4)
  key      = aws_kms_key.search.arn

  values = yamlencode({
    replicas = local.replicas
    ingress = {
      host  = local.host
      allow = [local.subnet]
    }
    storage = { key = local.key }
  })
}

output "values" {
  value = local.values
}

output "motd" {
  value = templatefile("${path.module}/motd.tftpl", { name = local.name })
}
