"""The earlier home of `printable`. Import it from `ctxsim.report.printable`."""

from ctxsim.report.printable import printable

__all__ = ["printable"]
