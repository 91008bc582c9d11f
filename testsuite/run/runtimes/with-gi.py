"""Introspection has no variadic functions, and passes structs by address."""

from gi.repository import Gio, GLib, GObject

assert GLib.ascii_strtoll("-9000000000", 10)[0] == -9000000000
assert GLib.ascii_digit_value(ord("x")) == -1
assert GLib.random_double_range(2.5, 2.5) == 2.5
date = GLib.DateTime.new_utc(2020, 2, 28, 23, 59, 58.5).add_full(0, 0, 1, 0, 0, 2.25)
assert (date.get_month(), date.get_seconds()) == (3, 0.75)
day = GLib.Date.new_dmy(31, GLib.DateMonth.DECEMBER, 2019)
day.add_days(60)
assert day.get_day() == 29


class Number(GObject.Object):
    def __init__(self, value):
        super().__init__()
        self.value = value


store = Gio.ListStore()
for value in 3, -1, 2:
    store.insert_sorted(Number(value), lambda a, b: a.value - b.value)
loop = GLib.MainLoop()
GLib.idle_add(loop.quit)
loop.run()
print([number.value for number in store])
