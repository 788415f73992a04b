/* Functions whose answer for a real input may be complex. The values decide the result's type, so
 * they wait unless enough is known already. A capture cannot wait, and gives NaN in those places.
 */
#ifndef BLASGPU_MEX_DOMAINS_H
#define BLASGPU_MEX_DOMAINS_H

#include "array/operands.h"

/* Of op(a), for a float or logical `a`. */
PRIVATE element_type type_for_domain(blasgpu_operator op, argument a);

/* a .^ b, where neither is an integer. */
PRIVATE device_array raise_to_power(argument a, argument b);

#endif
