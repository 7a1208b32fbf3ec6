; from 22 to 22 assemble, 18
^0 = module: (path: "a.o", hash: (1, 2, 3, 4, 5))
^1 = module: (path: "b.o", hash: (6, 7, 8, 9, 10))
^2 = gv: (guid: 1, summaries: (function: (module: ^0, flags: (linkage: external), insts: 2, calls: ((callee: ^3)), typeIdInfo: (typeTests: (^4)))))
^3 = gv: (guid: 2, summaries: (function: (module: ^1, flags: (linkage: weak_odr, live: 1), insts: 1)))
^4 = typeid: (name: "_ZTS1A", summary: (typeTestRes: (kind: allOnes, sizeM1BitWidth: 7), wpdResolutions: ((offset: 8, wpdRes: (kind: singleImpl, singleImplName: "_ZN1A1nEi", resByArg: (args: (1, 2), byArg: (kind: uniformRetVal, info: 1)))))))
