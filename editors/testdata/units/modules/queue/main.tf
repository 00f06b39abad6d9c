variable "queue_name" {
  type = string
}

variable "retention_days" {
  type    = number
  default = 4
}

output "label" {
  value = "${var.queue_name} (${var.retention_days} days)"
}
