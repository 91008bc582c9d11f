from setuptools import Extension, setup

setup(
    name="vendored",
    ext_modules=[Extension("vendored", ["vendored.c", "ffi_plan.c"], libraries=["ffi"])],
)
