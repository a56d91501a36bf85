size: [4.0, 4.0]
start: {at: [2.25, 1.5], facing: west}
furniture:
  - {class: Bed, at: [0.8, 2.95], facing: south}
  - {class: SideTable, at: [1.9, 3.78], facing: south}
  - {class: DeskLamp, at: [2.02, 3.82], facing: south}
  - {class: Desk, at: [3.66, 2.6], facing: west}
  - {class: Chair, at: [3.65, 3.65], facing: south}
  - {class: Shelf, at: [3.85, 1.2], facing: west}
  - {class: Dresser, at: [1.2, 0.26]}
  - {class: Drawer, at: [0.9, 0.29], raised: 0.68}
  - {class: Drawer, at: [1.5, 0.29], raised: 0.68}
  - {class: Safe, at: [2.4, 0.25]}
  - {class: GarbageCan, at: [3.7, 0.3]}
  - {class: Window, at: [3.97, 2.6], facing: west}
  - {class: Mirror, at: [1.2, 0.02]}
objects:
  - {class: Pillow, on: Bed, count: 2}
  - {class: Laptop, on: [Desk, Bed]}
  - {class: Book, on: [Desk, Bed]}
  - {class: AlarmClock, on: [SideTable, Dresser]}
  - {class: CellPhone, on: [Desk, Bed, Dresser]}
  - {class: CD, on: [Desk, Dresser, Shelf], count: 2}
  - {class: Pen, on: [Desk, Shelf]}
  - {class: Pencil, on: [Desk, Dresser]}
  - {class: Mug, on: [Desk, Shelf]}
  - {class: Bowl, on: [Desk, Dresser]}
  - {class: KeyChain, on: [Dresser, Drawer]}
  - {class: CreditCard, on: [Desk, Dresser]}
