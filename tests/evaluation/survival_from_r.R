# Writes survival_from_r.json: Rscript survival_from_r.R > survival_from_r.json. Needs survival.
library(survival)
set.seed(1)
n <- 90
age <- round(rnorm(n), 2)
risk <- round(0.5 * age + rnorm(n), 1)
high <- as.numeric(risk > 0)
site <- rep(0:2, n / 3)
death <- ceiling(4 * rexp(n, exp(0.7 * risk + 0.3 * age) / 2)) / 4 # many ties
visit <- ceiling(4 * runif(n, 0, 6)) / 4
time <- pmin(death, visit)
event <- as.numeric(death <= visit)
weight <- round(runif(n, 0.3, 1), 2)
y <- Surv(time, event)
horizon <- 2
limits <- function(estimate, se) estimate + c(0, -1, 1) * qnorm(0.975) * se * sqrt(n / (n - 1))
ratio <- function(fit) exp(limits(coef(fit)[1], sqrt(vcov(fit)[1, 1])))
c_index <- concordance(y ~ risk, reverse = TRUE)
curve <- summary(survfit(y ~ 1, conf.type = "log-log"), times = horizon)
weighted <- coxph(y ~ risk + age + strata(site), weights = weight, robust = FALSE)
predicted <- round(exp(-exp(risk)), 3)
followed <- rttright(y ~ 1, times = horizon + 0.01)
pairs <- outer(followed * (time <= horizon), followed * (time > horizon))
results <- list(
  time = time, event = event, risk = risk, high = high, age = age, site = site, weight = weight,
  predicted = predicted, horizon = horizon,
  c_index = limits(coef(c_index), sqrt(vcov(c_index))),
  c_within_sites = coef(concordance(y ~ risk + strata(site), reverse = TRUE)),
  auc = sum(pairs * (sign(outer(risk, risk, "-")) + 1) / 2) / sum(pairs),
  brier = weighted.mean(((time > horizon) - predicted)^2, followed),
  calibration_slope = log(ratio(coxph(y ~ risk, robust = TRUE))),
  hazard_ratio = ratio(coxph(y ~ high, robust = TRUE)),
  hazard_ratio_adjusted = ratio(coxph(y ~ high + age, robust = TRUE)),
  log_rank_p = survdiff(y ~ high)$pvalue,
  log_rank_p_within_sites = survdiff(y ~ high + strata(site))$pvalue,
  survival = c(curve$surv, curve$lower, curve$upper),
  coefficients = coef(weighted), covariance = vcov(weighted), log_likelihood = weighted$loglik[2],
  martingale = residuals(weighted)
)
lines <- sapply(results, function(x) paste(signif(as.numeric(x), 8), collapse = ", "))
cat("{\n", paste0(' "', names(lines), '": [', lines, "]", collapse = ",\n"), "\n}\n", sep = "")
