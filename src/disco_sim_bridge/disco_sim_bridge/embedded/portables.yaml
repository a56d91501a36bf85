# Things that can be picked up. catalogue.py explains the notation.
AlarmClock:
  is: 9 19 14 any
  base: box 20 80 10 25 0 10 dark; box 20 80 75 90 0 10 dark
  variants:
    - cyl-x 5 90 10 90 6 84; cyl-x 90 96 17 83 13 77 white; box 96 99 48 52 45 72 dark; box 96 99 50 72 43 47 dark; ball 20 80 4 38 72 100 metal; ball 20 80 62 96 72 100 metal
    - box 0 94 0 100 8 88; box 94 98 8 92 22 78 dark; box 98 100 20 45 34 66 red; box 98 100 55 80 34 66 red; box 30 70 30 70 88 100 trim
    - box 0 92 8 92 8 92; cyl-x 92 97 16 84 16 84 white; box 97 100 48 52 48 76 dark; box 97 100 28 50 47 52 dark; box 30 70 35 65 92 100 metal
Apple:
  is: 10 10 11 fruit sliceable
  base: cyl 46 54 46 54 80 100 wood
  variants:
    - ball 0 100 0 100 14 90; ball 14 86 14 86 0 60
    - ball 0 100 0 75 0 88; ball 0 100 25 100 0 88; ball 50 90 40 60 88 97 leaf
    - ball 0 100 0 100 0 88; ball 38 62 8 50 86 96 leaf
AppleSliced:
  is: 9 9 1.6 fruit
  base: cyl 0 100 0 100 0 90; cyl 7 93 7 93 -8 96 cream
  variants:
    - ball 38 48 44 56 -14 104 wood; ball 54 64 44 56 -14 104 wood
    - ball 42 58 42 58 -14 104 wood
BaseballBat:
  is: 7 7 90 wood lies
  base: cyl 0 100 0 100 55 97; ball 0 100 0 100 93 100; cyl 0 100 0 100 25 55 main 42/100
  variants:
    - cyl 29 71 29 71 2 25; cyl 15 85 15 85 0 2
    - cyl 27 73 27 73 2 27 trim; cyl 15 85 15 85 0 2 dark
BasketBall:
  is: 24 24 24 brown
  base: ball 1 99 1 99 1 99; ring 0 100 0 100 48 52 dark; ring-x 48 52 0 100 0 100 dark
  variants:
    - ring-y 0 100 48 52 0 100 dark
    - ring-y 7 93 24 27 7 93 dark; ring-y 7 93 73 76 7 93 dark
Book:
  is: 28 21 3.5 any
  base: box 0 100 0 100 0 14; box 2 98 3 97 14 84 white; box 0 100 0 100 84 97; box 0 100 95 100 0 97
  variants:
    - box 60 85 15 80 97 100 trim
    - box 15 60 20 75 97 100 trim; box 72 82 12 84 97 100 white
    - box 0 100 82 100 0 100 trim; box 40 60 25 65 97 100 white
Boots:
  is: 22 28 45 brown
  base: ball 0 100 0 45 0 22; ball 0 100 55 100 0 22; cup 0 50 2 43 8 100; cup 0 50 57 98 8 100
Bowl:
  is: 19 19 9 any carrier
  variants:
    - ring 0 100 0 100 40 100 main 86/100; cup 7 93 7 93 2 40 main 50/100
    - cup 0 100 0 100 10 100 main 52/100; cyl 28 72 28 72 0 10 trim
    - cup 0 100 0 100 2 82 main 60/96; ring 0 100 0 100 82 100 trim 96/100
Box:
  is: 36 36 22 brown carrier lid
  base: tray 8 92 8 92 0 90; box 8 92 8 92 90 92 shut
  variants:
    - box 0 8 8 92 88 91 open; box 92 100 8 92 88 91 open; box 8 92 0 8 88 91 open; box 8 92 92 100 88 91 open
    - box 7 9 8 92 90 100 open; box 91 93 8 92 90 100 open; box 35 65 7 93 0 1 cream; box 91 93 35 65 35 60 white
Bread:
  is: 28 15 13 brown sliceable long
  variants:
    - ball 0 100 0 100 0 98; ball 26 34 22 78 70 95 cream; ball 46 54 18 82 74 100 cream; ball 66 74 22 78 70 95 cream
    - box 4 96 8 92 0 62; cyl-x 2 98 0 100 30 100
    - ball 0 100 0 100 0 96; ball 15 85 42 58 72 100 cream; box 18 82 18 82 0 25
BreadSliced:
  is: 13 12 2 brown
  variants:
    - cyl 0 100 0 100 0 92; cyl 6 94 6 94 -6 100 cream
    - box 0 65 8 92 0 92; cyl 35 100 0 100 0 92; box 5 65 13 87 -6 100 cream; cyl 40 95 6 94 -6 100 cream
ButterKnife:
  is: 24 2.4 1 metal long
  variants:
    - box 0 48 20 80 0 100; box 48 92 0 100 20 60; cyl 84 100 0 100 20 60
    - ball 0 52 10 90 0 100; ball 42 100 0 100 15 70
CD:
  is: 11 11 0.5 metal
  base: cyl 0 100 0 100 0 70; cyl 42 58 42 58 0 100 dark
  variants:
    - cyl 32 68 32 68 0 85 white
    - cyl 8 92 8 92 0 80 trim; cyl 33 67 33 67 0 90 metal
Candle:
  is: 6 6 13 pale
  base: cyl 45 55 45 55 80 100 dark
  variants:
    - cyl 0 100 0 100 0 86
    - cyl 18 82 18 82 12 88; cup 0 100 0 100 0 16 metal 70/100
    - cyl 8 92 8 92 0 80; ring 0 100 0 100 0 45 trim
CellPhone:
  is: 15 7.5 1 any long
  base: box 0 100 0 100 0 80
  variants:
    - box 12 92 7 93 80 95 dark; cyl 2 10 42 58 80 100 white
    - box 4 96 5 95 80 95 dark; box 91 94 35 65 80 100 metal
    - box 45 94 8 92 80 95 dark; box 6 38 12 88 80 100 trim
Cloth:
  is: 19 21 3 fabric
  variants:
    - ball 0 70 0 75 0 80; ball 30 100 20 100 0 100; ball 5 55 50 100 0 60; ball 55 100 0 45 0 55
    - ball 0 100 25 70 0 100; ball 25 70 0 100 0 80; ball 10 50 5 50 0 70 trim; ball 55 95 55 95 0 70
    - box 8 92 8 92 0 30; ball 0 60 0 100 0 100; ball 50 100 10 80 0 75
CreditCard:
  is: 8.6 5.4 0.4 any long
  base: box 0 100 0 100 0 70
  variants:
    - box 12 28 45 70 70 100 yellow; box 10 90 20 30 70 100 white
    - box 0 100 65 85 70 100 dark; box 70 92 10 35 70 100 white
Cup:
  is: 10 10 14 any carrier
  variants:
    - cup 0 100 0 100 2 100 main 68/100; cyl 15 85 15 85 0 6
    - cup 0 100 0 100 42 100 main 55/100; cyl 42 58 42 58 4 42; cyl 15 85 15 85 0 5
    - cup 0 100 0 100 2 85 main 85/97; ring 0 100 0 100 85 100 trim
DishSponge:
  is: 13 7 3 any long
  variants:
    - box 0 100 0 100 0 70 yellow; box 0 100 0 100 70 100 leaf
    - box 0 100 0 100 0 72; box 0 100 0 100 72 100 trim
Egg:
  is: 5 5 7 cream
  variants:
    - ball 0 100 0 100 0 88; ball 5 95 5 95 2 100
    - ball 0 100 0 100 0 94; ball 8 92 8 92 8 100
Footstool:
  is: 28 28 30 wood
  base: box 0 100 0 100 85 100; box 5 95 5 15 0 85; box 5 95 85 95 0 85
Fork:
  is: 22 3 1.6 metal long
  base: box 64 78 0 100 20 55; box 78 100 0 20 20 55; box 78 100 40 60 20 55; box 78 100 80 100 20 55
  variants:
    - box 0 66 30 70 20 70
    - ball 0 45 15 85 0 100 trim; box 40 66 34 66 25 65
Glassbottle:
  is: 10 10 25 glass
  variants:
    - cyl 0 100 0 100 0 52; cyl 0 100 0 100 52 72 main 100/36; cyl 32 68 32 68 72 94; cyl 27 73 27 73 92 100 wood
    - ball 0 100 0 100 0 62; cyl 32 68 32 68 55 96; cyl 26 74 26 74 94 100; cyl 18 82 18 82 0 10
    - box 8 92 8 92 0 65; cyl 32 68 32 68 65 92; ball 25 75 25 75 88 100 metal
HandTowel:
  is: 4 14 38 fabric lies
  variants:
    - box 0 50 0 100 0 80; box 50 100 4 96 14 80; cyl 0 100 0 100 80 100 main 100/45; box -4 54 0 100 6 11 trim
    - cyl 0 100 0 100 0 100 main 100/55; box 30 100 15 85 20 70; box -3 103 8 92 12 18 trim
Kettle:
  is: 22 19 19 metal long
  base: ball 42 54 43 57 62 76 dark; cyl-x 72 100 42 58 38 56 main 100/55
  variants:
    - ball 2 86 0 100 -2 68; cyl 12 76 12 88 0 25; ring-y 18 72 45 55 42 100 dark
    - cyl 6 86 2 98 0 64 main 100/62; ring-y 0 40 45 55 18 78 dark; ring-y 24 68 46 54 52 100 dark
KeyChain:
  is: 12 7 1.2 any long
  base: ring 32 58 28 72 0 90 metal
  variants:
    - box 0 36 25 75 0 100; box 55 100 55 70 0 50 metal; box 55 92 18 33 0 50 metal; cyl 50 68 48 80 0 60 metal
    - ball 0 38 15 85 0 100 dark; box 55 100 42 58 0 50 metal; box 42 52 65 100 0 50 metal; cyl 52 70 34 66 0 60 metal
Knife:
  is: 32 4.6 1.6 metal long
  base: box 36 74 0 100 30 60; ball 48 100 15 100 25 65
  variants:
    - box 0 36 45 100 0 100 dark
    - cyl-x 0 36 40 100 0 100 wood; box 34 38 20 100 10 90
Ladle:
  is: 28 9 6 metal long
  base: cup 66 100 0 100 2 80 main 55/100
  variants:
    - box 0 68 41 59 62 84
    - cyl-x 0 42 38 62 55 95 trim; box 40 68 44 56 66 82
Laptop:
  is: 28 38 26 metal lid
  base: box 6 100 0 100 0 6; box 18 66 8 92 6 7 dark open; box 72 94 36 64 6 7 trim open; box 6 100 0 100 6 11 shut
  variants:
    - box 1 6 0 100 4 100 open; box 6 7 5 95 14 94 dark open
    - box 1 6 0 100 4 100 dark open; box 6 7 7 93 16 92 trim open
Lettuce:
  is: 21 15 15 green sliceable long
  variants:
    - ball 6 94 6 94 0 94; ball 0 70 0 70 8 85; ball 20 100 30 100 10 90; ball 15 80 20 80 35 100; ball 88 100 40 60 35 58 cream
    - ball 0 100 4 96 0 92; ball 25 90 0 55 15 100; ball 10 75 45 100 12 96; ball 20 95 46 54 60 101 cream
LettuceSliced:
  is: 14 14 2.5 green
  variants:
    - cyl 0 100 0 100 0 85; cyl 20 80 20 80 -6 94 cream; cyl 32 68 32 68 -12 100
    - cyl 0 80 0 85 0 80; cyl 20 100 15 100 0 90; ball 15 85 44 56 -10 104 cream
Mug:
  is: 12 9 10 any carrier long
  base: ring-y 62 100 42 58 22 82
  variants:
    - cup 0 76 0 100 3 100
    - cup 0 76 0 100 3 100 main 82/100; ring 1 75 1 99 55 72 trim
    - cup 0 76 0 100 3 100 main 100/86; cyl 0 76 0 100 0 10 trim
Newspaper:
  is: 32 15 2.5 pale long
  base: box 0 100 0 100 0 85 white
  variants:
    - box 6 94 76 92 85 100 dark; box 6 40 12 66 85 100 trim; box 48 94 56 62 85 100 dark; box 48 94 38 44 85 100 dark; box 48 94 18 24 85 100 dark
    - box 78 92 6 94 85 100 dark; box 8 70 10 16 85 100 dark; box 8 70 26 32 85 100 dark; box 30 70 45 90 85 100 trim
Pan:
  is: 43 27 5 metal carrier long
  base: cup 36 100 0 100 4 100 main 82/100
  variants:
    - box 0 38 45 55 65 100 dark; cyl 43 93 11 89 4 9 dark
    - cyl-x 0 26 43 57 50 100 wood; box 24 39 47 53 66 88
PaperTowelRoll:
  is: 9 9 21 pale
  base: cyl 0 100 0 100 0 99; cyl 36 64 36 64 0 100 wood
Pen:
  is: 17 1.3 1.3 any long
  base: cyl-x 0 88 0 100 0 100; cyl-x 88 100 0 100 0 100 metal 100/25
  variants:
    - cyl-x 0 32 -8 108 -8 108 dark
    - box 4 32 35 65 95 125 metal; cyl-x 62 86 -8 108 -8 108 dark
Pencil:
  is: 18 1.1 1.1 fruit long
  base: cyl-x 86 100 0 100 0 100 cream 100/10
  variants:
    - cyl-x 12 86 0 100 0 100 yellow; cyl-x 7 12 0 100 0 100 metal; cyl-x 0 7 0 100 0 100 red
    - cyl-x 8 86 0 100 0 100; cyl-x 0 8 0 100 0 100 cream
PepperShaker:
  is: 6 6 11 dark
  variants:
    - cyl 0 100 0 100 0 74 main 100/70; ball 12 88 12 88 60 100 metal; cyl 40 60 40 60 90 101 dark
    - cyl 0 100 0 100 0 40 main 100/62; cyl 0 100 0 100 40 72 main 62/92; ball 8 92 8 92 68 96; ball 38 62 38 62 90 100 metal
Pillow:
  is: 34 42 13 fabric
  variants:
    - ball 0 100 0 100 0 100; box 6 94 6 94 38 62
    - ball 0 100 2 98 0 100; cyl-x 5 95 4 50 12 88; cyl-x 5 95 50 96 12 88
    - ball 2 98 2 98 0 100; box 0 100 0 100 45 55 trim
Plate:
  is: 24 24 2.4 pale carrier
  variants:
    - cup 0 100 0 100 15 100 main 62/100; cyl 24 76 24 76 0 15
    - cup 6 94 6 94 15 80 main 65/100; ring 0 100 0 100 80 100 trim 88/100
    - cup 0 100 0 100 15 100 main 80/100; cyl 30 70 30 70 15 24 trim
Plunger:
  is: 15 15 52 any
  base: cyl 42 58 42 58 15 100 wood
  variants:
    - cyl 0 100 0 100 0 8; ball 2 98 2 98 0 20
    - cyl 0 100 0 100 0 20 main 100/30; ball 34 66 34 66 93 100
Pot:
  is: 32 25 15 metal carrier long
  base: cup 11 89 0 100 3 100
  variants:
    - box 0 12 35 65 78 88 dark; box 88 100 35 65 78 88 dark
    - ring 0 20 32 68 78 88; ring 80 100 32 68 78 88; ring 10 90 -1 101 92 100 trim
Potato:
  is: 12 8 7 brown sliceable long
  variants:
    - ball 0 78 0 100 0 100; ball 30 100 8 92 0 88; ball 40 47 45 55 92 101 wood
    - ball 0 100 4 96 0 92; ball 45 92 0 80 8 100; ball 22 28 35 45 80 90 wood
PotatoSliced:
  is: 8 7 1.8 brown
  variants:
    - cyl 0 100 0 100 0 92; cyl 5 95 5 95 -6 100 yellow
    - cyl 0 100 4 96 0 92; cyl 5 95 9 91 -6 100 cream
RemoteControl:
  is: 21 6 2.4 dark long
  base: box 0 100 0 100 0 75; cyl 86 94 60 86 75 100 red
  variants:
    - cyl 52 74 16 84 75 95 metal; box 10 18 15 85 75 95 white; box 24 32 15 85 75 95 white; box 38 46 15 85 75 95 white
    - box 12 76 14 32 75 95 white; box 12 76 41 59 75 95 trim; box 12 76 68 86 75 95 white
SaltShaker:
  is: 6 6 11 pale
  variants:
    - cyl 0 100 0 100 0 76 white 100/70; ball 12 88 12 88 62 100 metal
    - cyl 4 96 4 96 0 78; cyl 0 100 0 100 78 98 metal; cyl 40 60 40 60 90 100 dark
ScrubBrush:
  is: 12 12 46 any
  base: cup 0 100 0 100 1 30; cyl 43 57 43 57 10 100 trim; ball 22 78 22 78 18 40 white
SoapBar:
  is: 9 5.5 2.6 pale long
  variants:
    - box 8 92 10 90 10 80; ball 0 100 0 100 0 100
    - cyl 0 45 0 100 0 88; cyl 55 100 0 100 0 88; box 22 78 0 100 0 88; ball 25 75 25 75 70 100 trim
SoapBottle:
  is: 8 10 22 any
  base: cyl 42 58 43 57 70 94 white; box 38 95 42 58 92 100 white
  variants:
    - cyl 0 100 0 100 0 58; ball 0 100 0 100 42 76; ring -1 101 -1 101 18 42 trim
    - box 10 90 4 96 0 68; cyl 30 70 32 68 68 78 metal; box 8 92 22 78 16 50 trim
    - cyl 0 100 0 100 0 76 main 100/45; ring 4 96 4 96 12 30 white
Spatula:
  is: 30 7 2 any long
  base: cyl-x 0 42 35 65 10 100; box 40 70 42 58 30 65 metal
  variants:
    - box 68 100 0 100 10 45 metal
    - box 68 76 0 100 10 45; box 76 95 0 24 10 45; box 76 95 38 62 10 45; box 76 95 76 100 10 45; box 95 100 0 100 10 45
Spoon:
  is: 20 4 1.8 metal long
  base: ball 68 100 0 100 0 80
  variants:
    - box 0 72 36 64 30 70
    - ball 0 45 25 75 10 100 trim; box 35 72 39 61 30 70
SprayBottle:
  is: 11 6 25 any long
  base: box 15 100 25 75 86 100 white; box 68 78 35 65 68 86 trim; cyl 25 55 25 75 66 88 trim
  variants:
    - cyl 0 85 0 100 0 45; cyl 0 85 0 100 45 70 main 100/40
    - box 0 85 5 95 0 48; cyl 8 72 5 95 48 70 main 100/50; box 12 72 2 98 12 38 white
Statue:
  is: 14 18 32 metal
  base: box 10 90 10 90 0 10 trim
  variants:
    - cyl 22 78 25 75 10 55 main 100/55; ball 25 75 18 82 48 82; ball 32 68 36 64 80 100; cyl-y 42 58 0 100 66 74
    - ball 5 95 5 80 25 62; cyl 35 65 15 30 10 35; cyl 35 65 55 70 10 35; cyl 38 62 62 82 50 85; ball 28 72 58 100 78 100
    - ball 10 90 0 100 10 45; cyl 35 65 38 62 40 60; ball 15 85 22 78 55 100
TeddyBear:
  is: 30 42 44 brown
  base: ball 10 80 22 78 0 62; ball 18 78 28 72 55 95; ball 35 55 22 38 84 100; ball 35 55 62 78 84 100; ball 40 100 8 36 0 22; ball 40 100 64 92 0 22; ball 30 70 0 100 38 56
TennisRacket:
  is: 3.5 26 65 any lies
  base: ring-x 10 90 0 100 45 100; cyl-x 45 55 3 97 46 99 white; cyl 0 100 43 57 0 26 dark
  variants:
    - box 20 80 46 54 26 46
    - box 20 80 38 44 26 48; box 20 80 56 62 26 48
TissueBox:
  is: 20 11 13 any long
  base: box 0 100 0 100 0 62; cyl 22 78 32 68 60 64 dark
  variants:
    - cyl 30 70 38 62 62 100 white 55/100
    - ball 32 68 40 60 50 100 white; box -1 101 -1 101 18 34 trim
ToiletPaper:
  is: 11 11 11 pale
  base: cyl 33 67 33 67 0 100 wood; cyl 38 62 38 62 -1 101 dark
  variants:
    - cyl 0 100 0 100 1 99 white
    - cyl 4 96 4 96 1 99; box 50 100 92 96 1 99
Tomato:
  is: 11 11 9 fruit sliceable
  base: ball 28 72 44 56 86 99 leaf; ball 44 56 28 72 86 99 leaf
  variants:
    - ball 0 100 0 100 0 94 red
    - ball 0 100 18 82 0 92; ball 18 82 0 100 0 92; ball 6 94 6 94 0 94
TomatoSliced:
  is: 10 10 1.8 fruit
  base: cyl 0 100 0 100 0 90 red
  variants:
    - cyl 16 44 34 66 -8 100 yellow; cyl 56 84 34 66 -8 100 yellow
    - cyl 14 42 36 64 -8 100; cyl 50 78 14 42 -8 100 yellow; cyl 50 78 58 86 -8 100 yellow
Towel:
  is: 4 41 58 fabric lies
  base: box 0 45 0 100 0 97; box 55 100 0 100 20 97; cyl-y 0 100 0 100 93 100
Vase:
  is: 16 16 24 any
  variants:
    - ball 0 100 0 100 0 72; ring 22 78 22 78 66 100 main 60/100; cyl 25 75 25 75 0 8
    - cup 0 100 0 100 1 45 main 55/100; ring 0 100 0 100 45 85 main 100/40; ring 25 75 25 75 85 100 trim 80/100
    - cup 0 100 0 100 1 70 main 100/45; ring 10 90 10 90 70 100 main 56/100
Watch:
  is: 10 4.5 3 brown long
  base: cyl 32 68 5 95 45 92 metal; cyl 36 64 15 85 50 100 white
  variants:
    - box 0 100 27 73 0 50
    - ring-y 5 95 27 73 0 80 metal
WateringCan:
  is: 28 15 19 any long
  base: ring-y 0 36 45 55 20 92; cyl-x 62 96 43 57 50 64; ball 90 100 34 66 44 72
  variants:
    - cup 16 68 0 100 2 82
    - cup 14 70 0 100 2 75 main 100/70; ring-y 26 58 46 54 50 100
WineBottle:
  is: 8 8 32 dark
  base: cyl 0 100 0 100 0 58; cyl 34 66 34 66 66 100; cyl 32 68 32 68 88 100 red
  variants:
    - ball 0 100 0 100 46 72; ring -2 102 -2 102 16 44 white
    - cyl 0 100 0 100 58 78 main 100/32; ring -2 102 -2 102 12 36 cream
