size: [3.2, 3.0]
start: {at: [1.75, 1.25], facing: north}
furniture:
  - {class: CounterTop, at: [2.3, 2.7], facing: south, size: [1.8, 0.6, 0.04]}
  - {class: SinkBasin, at: [2.0, 2.65], facing: south}
  - {class: Faucet, at: [2.0, 2.87], facing: south, raised: 0.9}
  - {class: Mirror, at: [2.0, 2.98], facing: south, raised: 1.25}
  - {class: Cabinet, at: [2.6, 2.685], facing: south, raised: 0.1}
  - {class: Bathtub, at: [0.4, 2.1], facing: east}
  - {class: BathtubBasin, at: [0.4, 2.1], facing: east, raised: 0.16}
  - {class: Toilet, at: [2.8, 0.6], facing: west}
  - {class: ToiletPaperHanger, at: [2.3, 0.05]}
  - {class: Shelf, at: [1.0, 0.15]}
  - {class: GarbageCan, at: [0.22, 0.6], facing: east}
  - {class: TowelHolder, at: [3.15, 1.6], facing: west}
objects:
  - {class: Cloth, on: [CounterTop, Shelf]}
  - {class: SoapBar, on: [CounterTop, Shelf], count: 2}
  - {class: SoapBottle, on: CounterTop}
  - {class: SprayBottle, on: [CounterTop, Cabinet]}
  - {class: ToiletPaper, on: [Toilet, Shelf], count: 2}
  - {class: Candle, on: [CounterTop, Shelf]}
  - {class: TissueBox, on: [CounterTop, Toilet]}
  - {class: DishSponge, on: [CounterTop, BathtubBasin]}
