/* The polynomials for double. Do not edit: scripts/fit_maths.py writes this. */

/* sin(r) = r + r^3 p(r^2) */
WEFT_FUNCTION double weft_math_sin_polynomial_double(double x) {
    double sum = 1.5893264895380846e-10;
    sum = weft_math_fused_double(sum, x, -2.5050698291519144e-08);
    sum = weft_math_fused_double(sum, x, 2.755731331719169e-06);
    sum = weft_math_fused_double(sum, x, -0.00019841269828749434);
    sum = weft_math_fused_double(sum, x, 0.008333333333321117);
    sum = weft_math_fused_double(sum, x, -0.16666666666666627);
    return sum;
}

/* cos(r) = 1 + r^2 p(r^2) */
WEFT_FUNCTION double weft_math_cos_polynomial_double(double x) {
    double sum = -1.135702755318697e-11;
    sum = weft_math_fused_double(sum, x, 2.0875673214877668e-09);
    sum = weft_math_fused_double(sum, x, -2.7557313987997896e-07);
    sum = weft_math_fused_double(sum, x, 2.4801587288233292e-05);
    sum = weft_math_fused_double(sum, x, -0.0013888888888872138);
    sum = weft_math_fused_double(sum, x, 0.04166666666666659);
    sum = weft_math_fused_double(sum, x, -0.5);
    return sum;
}

/* tan(r) = r + r^3 p(r^2) */
WEFT_FUNCTION double weft_math_tan_polynomial_double(double x) {
    double sum = 1.0318956256341867e-05;
    sum = weft_math_fused_double(sum, x, -2.6631310673784604e-05);
    sum = weft_math_fused_double(sum, x, 5.343955930445543e-05);
    sum = weft_math_fused_double(sum, x, -3.14434804585688e-05);
    sum = weft_math_fused_double(sum, x, 7.18613780386798e-05);
    sum = weft_math_fused_double(sum, x, 8.09841356924896e-05);
    sum = weft_math_fused_double(sum, x, 0.0002447689023960898);
    sum = weft_math_fused_double(sum, x, 0.0005885756140751943);
    sum = weft_math_fused_double(sum, x, 0.0014561042012320178);
    sum = weft_math_fused_double(sum, x, 0.0035920925150268244);
    sum = weft_math_fused_double(sum, x, 0.008863238734331213);
    sum = weft_math_fused_double(sum, x, 0.021869488348486812);
    sum = weft_math_fused_double(sum, x, 0.05396825397478071);
    sum = weft_math_fused_double(sum, x, 0.13333333333321865);
    sum = weft_math_fused_double(sum, x, 0.33333333333333404);
    return sum;
}

/* atan(r) = r + r^3 p(r^2) */
WEFT_FUNCTION double weft_math_atan_polynomial_double(double x) {
    double sum = 1.3449746948759297e-05;
    sum = weft_math_fused_double(sum, x, -0.0001544014755959883);
    sum = weft_math_fused_double(sum, x, 0.0008416538352729365);
    sum = weft_math_fused_double(sum, x, -0.002914142935552512);
    sum = weft_math_fused_double(sum, x, 0.007253223700221309);
    sum = weft_math_fused_double(sum, x, -0.013980616694456872);
    sum = weft_math_fused_double(sum, x, 0.022069821378829107);
    sum = weft_math_fused_double(sum, x, -0.029973021870267378);
    sum = weft_math_fused_double(sum, x, 0.036685556853329075);
    sum = weft_math_fused_double(sum, x, -0.04221323222229885);
    sum = weft_math_fused_double(sum, x, 0.04723141245933199);
    sum = weft_math_fused_double(sum, x, -0.05253760178346003);
    sum = weft_math_fused_double(sum, x, 0.058805822032700336);
    sum = weft_math_fused_double(sum, x, -0.06666413223952371);
    sum = weft_math_fused_double(sum, x, 0.07692280964473591);
    sum = weft_math_fused_double(sum, x, -0.09090907099635055);
    sum = weft_math_fused_double(sum, x, 0.11111111012497822);
    sum = weft_math_fused_double(sum, x, -0.1428571428276092);
    sum = weft_math_fused_double(sum, x, 0.19999999999954662);
    sum = weft_math_fused_double(sum, x, -0.3333333333333309);
    return sum;
}

/* asin(r) = r + r^3 p(r^2) */
WEFT_FUNCTION double weft_math_asin_polynomial_double(double x) {
    double sum = 0.0319497375241203;
    sum = weft_math_fused_double(sum, x, -0.016280506280040987);
    sum = weft_math_fused_double(sum, x, 0.019565213861815124);
    sum = weft_math_fused_double(sum, x, 0.006514035640048103);
    sum = weft_math_fused_double(sum, x, 0.012172545820808617);
    sum = weft_math_fused_double(sum, x, 0.013884708985185264);
    sum = weft_math_fused_double(sum, x, 0.017359760168959196);
    sum = weft_math_fused_double(sum, x, 0.022371754218938916);
    sum = weft_math_fused_double(sum, x, 0.030381959304338298);
    sum = weft_math_fused_double(sum, x, 0.04464285682404926);
    sum = weft_math_fused_double(sum, x, 0.07500000000342541);
    sum = weft_math_fused_double(sum, x, 0.16666666666665383);
    return sum;
}

/* exp(x) = 1 + x + x^2 p(x) */
WEFT_FUNCTION double weft_math_exp_polynomial_double(double x) {
    double sum = 2.5005051359524694e-08;
    sum = weft_math_fused_double(sum, x, 2.763056289864344e-07);
    sum = weft_math_fused_double(sum, x, 2.7557571116770448e-06);
    sum = weft_math_fused_double(sum, x, 2.4801492203752116e-05);
    sum = weft_math_fused_double(sum, x, 0.00019841269523194067);
    sum = weft_math_fused_double(sum, x, 0.0013888888944520298);
    sum = weft_math_fused_double(sum, x, 0.008333333333486929);
    sum = weft_math_fused_double(sum, x, 0.041666666666526575);
    sum = weft_math_fused_double(sum, x, 0.16666666666666424);
    sum = weft_math_fused_double(sum, x, 0.5000000000000011);
    return sum;
}

/* exp(x) - 1 = x + x^2 / 2 + x^3 p(x) */
WEFT_FUNCTION double weft_math_expm1_polynomial_double(double x) {
    double sum = 2.092228746017185e-09;
    sum = weft_math_fused_double(sum, x, 2.5109231507509774e-08);
    sum = weft_math_fused_double(sum, x, 2.755725041950158e-07);
    sum = weft_math_fused_double(sum, x, 2.7557243661898716e-06);
    sum = weft_math_fused_double(sum, x, 2.4801587350416904e-05);
    sum = weft_math_fused_double(sum, x, 0.00019841269886661535);
    sum = weft_math_fused_double(sum, x, 0.001388888888887295);
    sum = weft_math_fused_double(sum, x, 0.008333333333321421);
    sum = weft_math_fused_double(sum, x, 0.041666666666666685);
    sum = weft_math_fused_double(sum, x, 0.16666666666666677);
    return sum;
}

/* 2 atanh(q) = 2 q + 2 q^3 / 3 + q^5 p(q^2) */
WEFT_FUNCTION double weft_math_atanh_polynomial_double(double x) {
    double sum = 0.12001559909536429;
    sum = weft_math_fused_double(sum, x, 0.11673211132539514);
    sum = weft_math_fused_double(sum, x, 0.13336402574628145);
    sum = weft_math_fused_double(sum, x, 0.15384554467367578);
    sum = weft_math_fused_double(sum, x, 0.1818181890904673);
    sum = weft_math_fused_double(sum, x, 0.22222222217183882);
    sum = weft_math_fused_double(sum, x, 0.28571428571446766);
    sum = weft_math_fused_double(sum, x, 0.39999999999999974);
    return sum;
}

/* A first guess at 1 / cbrt(x), for x from 1 to 2 */
WEFT_FUNCTION double weft_math_cbrt_polynomial_double(double x) {
    double sum = -0.049831099901925156;
    sum = weft_math_fused_double(sum, x, 0.31727845190660964);
    sum = weft_math_fused_double(sum, x, -0.8092582236722456);
    sum = weft_math_fused_double(sum, x, 1.541554113934133);
    return sum;
}

/* erf(r) = r + r p(r^2), for r up to 1 */
WEFT_FUNCTION double weft_math_erf_polynomial_double(double x) {
    double sum = 1.216702487156726e-10;
    sum = weft_math_fused_double(sum, x, -1.5137368596217144e-09);
    sum = weft_math_fused_double(sum, x, 1.565940058490984e-08);
    sum = weft_math_fused_double(sum, x, -1.6503014521651974e-07);
    sum = weft_math_fused_double(sum, x, 1.6475818936239035e-06);
    sum = weft_math_fused_double(sum, x, -1.4926547115611124e-05);
    sum = weft_math_fused_double(sum, x, 0.00012055372010160807);
    sum = weft_math_fused_double(sum, x, -0.0008548328141840015);
    sum = weft_math_fused_double(sum, x, 0.005223977645817401);
    sum = weft_math_fused_double(sum, x, -0.026866170647335045);
    sum = weft_math_fused_double(sum, x, 0.11283791670967593);
    sum = weft_math_fused_double(sum, x, -0.37612638903184037);
    sum = weft_math_fused_double(sum, x, 0.1283791670955126);
    return sum;
}

/* log(erfc(1 + x)), for x from 0 to 5 */
WEFT_FUNCTION double weft_math_erfc_polynomial_double(double x) {
    double sum = 7.105789569267874e-13;
    sum = weft_math_fused_double(sum, x, -2.127675608472093e-11);
    sum = weft_math_fused_double(sum, x, 2.903964924864892e-10);
    sum = weft_math_fused_double(sum, x, -2.384930626273533e-09);
    sum = weft_math_fused_double(sum, x, 1.2950024327580499e-08);
    sum = weft_math_fused_double(sum, x, -4.6391031198787954e-08);
    sum = weft_math_fused_double(sum, x, 8.576253677953047e-08);
    sum = weft_math_fused_double(sum, x, 1.6098924302692868e-07);
    sum = weft_math_fused_double(sum, x, -2.0803990035588057e-06);
    sum = weft_math_fused_double(sum, x, 9.626265436556704e-06);
    sum = weft_math_fused_double(sum, x, -2.716981521927554e-05);
    sum = weft_math_fused_double(sum, x, 2.6282617585428432e-05);
    sum = weft_math_fused_double(sum, x, 0.00023732101409345126);
    sum = weft_math_fused_double(sum, x, -0.0019779022648882634);
    sum = weft_math_fused_double(sum, x, 0.01003382533557549);
    sum = weft_math_fused_double(sum, x, -0.041561098039101955);
    sum = weft_math_fused_double(sum, x, -0.8431072563587507);
    sum = weft_math_fused_double(sum, x, -2.6389675142347886);
    sum = weft_math_fused_double(sum, x, -1.8496055099332482);
    return sum;
}
