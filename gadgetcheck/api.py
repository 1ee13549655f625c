from gadgetcheck.inputs import as_gadget

__all__ = ["as_gadget"]
