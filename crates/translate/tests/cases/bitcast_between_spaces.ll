; from 3.3 to 3.2, 3.4
@shared = addrspace(3) global i8 0
@flat = global i8* bitcast (i8 addrspace(3)* @shared to i8*)

define i8* @flatten(i8 addrspace(3)* %p) {
  %flat = bitcast i8 addrspace(3)* %p to i8*
  ret i8* %flat
}
